import { Color, Container, Sprite, type Texture } from "pixi.js";
import type { Placement, Thing } from "../library/index.js";
import type { Figure } from "./figure.js";
import { paint } from "./textures.js";
import { GOLD, nameTag } from "./ui.js";

const SIDE = 128;
const RADIUS = 48;
const SHOWN_RADIUS = { player: 30, other: 20 };

/** A white disc, with a wedge that shows which way it faces. */
export function paintMarker(): Texture {
    const draw = (pen: CanvasRenderingContext2D): void => {
        pen.translate(SIDE / 2, SIDE / 2);
        Object.assign(pen, { fillStyle: "white", strokeStyle: "#14121f", lineWidth: 8 });
        pen.arc(0, 0, RADIUS, 0, 2 * Math.PI);
        pen.fill();
        pen.stroke();
        pen.fillStyle = "#14121fb0";
        pen.fill(new Path2D("M36 0L8 -18V18Z"));
    };
    return paint(SIDE, SIDE, draw, true);
}

function colourOf(kind: string): Color {
    const hue = [...kind].reduce((sum, letter) => (31 * sum + letter.charCodeAt(0)) % 360, 0);
    return new Color({ h: hue, s: 75, l: 70 });
}

/** Stands for a thing that the page has no art for. Its colour is its kind's, and its caption names it. */
export class Marker extends Container implements Figure {
    readonly tag = new Container();

    constructor(
        readonly thing: Thing,
        texture: Texture,
        isOwn: boolean,
    ) {
        super();
        const name = thing.text("Avatar", "name");
        const radius = name ? SHOWN_RADIUS.player : SHOWN_RADIUS.other;
        const tint = isOwn ? GOLD : colourOf(thing.kind);
        this.addChild(new Sprite({ texture, anchor: 0.5, scale: radius / RADIUS, tint }));
        const caption = this.tag.addChild(nameTag(name || thing.kind, name ? 22 : 18, isOwn ? GOLD : undefined));
        caption.anchor.set(0.5, 1);
        caption.y = -radius - 6;
    }

    update({ x, y, rotation }: Placement, _nowMs: number, unit: number): void {
        for (const part of [this, this.tag]) {
            part.position.set(x, y);
            part.scale.set(unit);
        }
        this.angle = rotation;
        this.zIndex = y;
    }
}
