import { Container, Texture } from "pixi.js";
import type { Placement, Thing } from "../library/index.js";
import type { Figure } from "./figure.js";
import { GameSprite, type Look } from "./sprite.js";
import { Art, UNITS, type Sheet } from "./textures.js";
import { FillImage, GOLD, nameTag } from "./ui.js";

const ROBES = [0x9cc4ff, 0xffb0a0, 0xd8b4ff, 0xffe08a, 0xa0f0d8, 0xffb4e0];
const FLASH_MS = 160;

/** The kinds of the sample game's things that the sheet has art for. */
export const KINDS_WITH_ART = new Set(["Hero", "Monster", "Coin", "Fireball", "Portal"]);

/** The picture of one of the sample game's things. */
export class Actor extends Container implements Figure {
    readonly tag = new Container();
    struckAtMs = -Infinity;
    private readonly sprite: GameSprite;
    private readonly health?: FillImage;
    private readonly robe: number;

    constructor(
        readonly thing: Thing,
        sheet: Sheet,
        isOwn: boolean,
    ) {
        super({ scale: UNITS });
        const name = thing.text("Avatar", "name");
        this.robe = ROBES[[...name].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % ROBES.length] as number;
        const stands = thing.components.Health !== undefined;
        if (stands || thing.kind === "Coin")
            this.addChild(new GameSprite(sheet).show(Art.shadow, { mode: "plain", alpha: 0.25 })).y = stands ? -3 : 0;
        this.sprite = this.addChild(new GameSprite(sheet));
        this.sprite.y = stands ? -3 : 0;

        const caption = name || (thing.kind === "Portal" ? `to the ${thing.text("Destination", "roomType")}` : "");
        if (caption)
            this.tag.addChild(nameTag(caption, 22, isOwn ? GOLD : undefined)).anchor.set(0.5, name ? 3.15 : 3.7);
        if (stands)
            this.health = this.tag.addChild(new FillImage(Texture.WHITE, [60, 7], "left", name ? 0x7ee08a : 0xf2798a));
        this.health?.position.set(-30, -62);
    }

    update({ x, y, rotation }: Placement, nowMs: number): void {
        this.position.set(x, y);
        this.tag.position.set(x, y);
        this.zIndex = y;
        const share = this.thing.number("Health", "points") / this.thing.number("Health", "most");
        if (this.health) this.health.visible = share > 0 && share < 1;
        if (this.health?.visible) this.health.fill(share);
        if (this.health) this.sprite.scale.x = Math.cos((rotation * Math.PI) / 180) < 0 ? -1 : 1;
        if (this.thing.kind === "Portal") this.sprite.scale.set(1.7 + 0.06 * Math.sin(nowMs / 240));
        this.sprite.show(...this.appearance(nowMs));
    }

    private appearance(nowMs: number): [sprite: number, look: Look] {
        const sprite = this.thing.number("Animator", "sprite");
        const isDead = this.thing.text("Animator", "state") === "Dead";
        if (nowMs - this.struckAtMs < FLASH_MS) {
            return [
                sprite,
                {
                    mode: "tintedGlow",
                    tint: { rgb: 0xff8a8a, alpha: 1, saturation: 0.3 },
                    glow: { rgb: 0xff4040, strength: 0.8 },
                },
            ];
        }
        switch (this.thing.kind) {
            case "Hero":
                return [sprite, { mode: "tinted", tint: { rgb: this.robe, alpha: isDead ? 0.55 : 1, saturation: 1 } }];
            case "Coin":
                return [
                    Art.coin + (Math.floor(nowMs / 140 + this.thing.id) % 4),
                    { mode: "glow", glow: { rgb: GOLD, strength: 0.45 } },
                ];
            case "Fireball":
                return [Art.fireball, { mode: "glow", glow: { rgb: 0xff7a28, strength: 1 } }];
            case "Portal": {
                const glow = { rgb: 0x9a5cff, strength: 0.75 + 0.2 * Math.sin(nowMs / 300) };
                return [Art.portal, { mode: "tintedGlow", tint: { rgb: 0xc9a0ff, alpha: 0.95, saturation: 1 }, glow }];
            }
            default:
                return [
                    sprite,
                    isDead
                        ? { mode: "tinted", tint: { rgb: 0xffffff, alpha: 0.7, saturation: 0.15 } }
                        : { mode: "plain", alpha: 1 },
                ];
        }
    }
}
