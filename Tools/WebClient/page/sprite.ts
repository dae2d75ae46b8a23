import { Container, Sprite } from "pixi.js";
import { HALO_DETAIL, type Sheet } from "./textures.js";

export interface Tint {
    rgb: number;
    alpha: number;
    /** From 0, grey, to 1. */
    saturation: number;
}

export interface Glow {
    rgb: number;
    strength: number;
}

export type Look =
    | { mode: "plain"; alpha: number }
    | { mode: "tinted"; tint: Tint }
    | { mode: "glow"; glow: Glow }
    | { mode: "tintedGlow"; tint: Tint; glow: Glow };

/** A frame of the sheet in one of four modes. None needs a filter, so sprites are drawn in batches. */
export class GameSprite extends Container {
    private readonly halo = this.addChild(new Sprite({ anchor: 0.5, blendMode: "add", scale: 1 / HALO_DETAIL }));
    private readonly colour = this.addChild(new Sprite({ anchor: 0.5 }));
    private readonly grey = this.addChild(new Sprite({ anchor: 0.5 }));

    constructor(private readonly sheet: Sheet) {
        super();
    }

    show(index: number, look: Look): this {
        const frame = this.sheet.frame(index);
        const tint =
            "tint" in look ? look.tint : { rgb: 0xffffff, alpha: "alpha" in look ? look.alpha : 1, saturation: 1 };
        // The grey covers part of the colour, which makes up for that.
        const grey = tint.alpha * (1 - tint.saturation);
        const colour = grey < 1 ? (tint.alpha * tint.saturation) / (1 - grey) : 0;
        Object.assign(this.colour, { texture: frame.colour, tint: tint.rgb, alpha: colour, visible: colour > 0 });
        Object.assign(this.grey, { texture: frame.grey, tint: tint.rgb, alpha: grey, visible: grey > 0 });
        this.halo.visible = "glow" in look;
        if ("glow" in look)
            Object.assign(this.halo, { texture: frame.halo, tint: look.glow.rgb, alpha: look.glow.strength });
        return this;
    }
}
