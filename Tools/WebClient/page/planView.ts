import { CanvasSource, Sprite, Texture } from "pixi.js";
import type { Spot } from "../library/index.js";
import { HEADROOM, Plan } from "./plan.js";
import type { Bounds } from "./wallShapes.js";

// How much is painted beyond each side of the screen, in its pixels.
const MARGIN = 200;
const MAX_TEXTURE_SIDE = 4096;
// The picture is stretched by up to this share before it is painted at the new zoom.
const MAX_STRETCH = 0.1;

/**
 * Shows a plan. A map may have a million walls, so only the part around the camera is painted, and it is painted again
 * when the camera leaves that part.
 */
export class PlanView extends Sprite {
    private plan = new Plan([]);
    private readonly source = new CanvasSource({ resource: document.createElement("canvas") });
    private painted?: { area: Bounds; scale: number; height: number };

    constructor() {
        super();
        this.texture = new Texture({ source: this.source, dynamic: true });
    }

    show(plan: Plan): void {
        this.plan = plan;
        this.painted = undefined;
    }

    /** The scale is in the screen's pixels for each of the server's units. The unit is the view's. */
    update(seen: Bounds, scale: number, player: Spot, unit: number): void {
        if (this.covers(seen, scale, player, unit)) return;
        const margin = MARGIN / scale;
        const [minX, minY, maxX, maxY] = [
            seen.minX - margin,
            seen.minY - margin,
            seen.maxX + margin,
            seen.maxY + margin,
        ];
        const detail = Math.min(scale * devicePixelRatio, MAX_TEXTURE_SIDE / Math.max(maxX - minX, maxY - minY));
        this.source.resize(Math.round((maxX - minX) * detail), Math.round((maxY - minY) * detail));
        this.painted = { area: { minX, minY, maxX, maxY }, scale, height: player.height };

        const pen = this.source.context2D;
        pen.resetTransform();
        pen.clearRect(0, 0, this.source.width, this.source.height);
        pen.setTransform(detail, 0, 0, detail, -minX * detail, -minY * detail);
        this.plan.paint(pen, this.painted.area, player, unit);
        this.source.update();
        this.position.set(minX, minY);
        this.scale.set(1 / detail);
    }

    private covers(seen: Bounds, scale: number, player: Spot, unit: number): boolean {
        if (!this.painted || Math.abs(scale / this.painted.scale - 1) > MAX_STRETCH) return false;
        if (Math.abs(player.height - this.painted.height) > (HEADROOM * unit) / 2) return false;
        const { minX, minY, maxX, maxY } = this.painted.area;
        return minX <= seen.minX && minY <= seen.minY && seen.maxX <= maxX && seen.maxY <= maxY;
    }
}
