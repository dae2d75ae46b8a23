import type { Container } from "pixi.js";
import type { Placement, Thing } from "../library/index.js";

/** The picture of one thing. */
export interface Figure extends Container {
    readonly thing: Thing;
    /** Its caption and bars. They are apart, so that they can be above all the figures. */
    readonly tag: Container;
    struckAtMs?: number;
    /** The unit is the view's. */
    update(placement: Placement, nowMs: number, unit: number): void;
}
