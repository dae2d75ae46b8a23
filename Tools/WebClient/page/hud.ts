import { Container, Sprite, Texture } from "pixi.js";
import type { Client } from "../library/index.js";
import type { Mixer } from "./audio.js";
import { COOLDOWN_STEPS, walkOrDash } from "./dash.js";
import { Art, type Sheet } from "./textures.js";
import { AnchoredLayer, button, FillImage, GOLD, label, panel, slider } from "./ui.js";

// As in the server's Hero script.
const COOLDOWNS_MS = { fireball: 300, beam: 1500 };
type Weapon = keyof typeof COOLDOWNS_MS;

/** What stands on the screen during play. */
export class Hud extends AnchoredLayer {
    readonly usedAtMs = { fireball: -Infinity, beam: -Infinity };
    readonly debugText = this.put(label("", 14, 0x9fe8ff), [0, 0], [18, 104]);
    private readonly title = label("", 16);
    private readonly points = label("", 12);
    private readonly coins = label("", 16, GOLD);
    private readonly health = new FillImage(Texture.WHITE, [212, 18], "left", 0xe2506a);
    private readonly dash = new FillImage(Texture.WHITE, [140, 8], "left", 0x9fe8ff);
    private readonly weapons: [Weapon, FillImage][];
    private readonly notice = this.put(label("You have fallen…", 30), [0.5, 0.3], [0, 0]);

    constructor(sheet: Sheet, mixer: Mixer, toggle: { rooms(): void; debug(): void }) {
        super({ visible: false });
        const at = <T extends Container>(child: T, x: number, y: number): T => Object.assign(child, { x, y });
        const coin = new Sprite({ texture: sheet.frame(Art.coin).colour, scale: 2.4 });
        this.put(panel(320, 74), [0, 0], [16, 16]);
        this.put(
            new Container({
                children: [
                    at(this.title, 14, 10),
                    at(this.health, 14, 42),
                    at(this.points, 20, 42),
                    at(coin, 234, 29),
                    at(this.coins, 270, 39),
                ],
            }),
            [0, 0],
            [16, 16],
        );
        this.notice.anchor.set(0.5);

        this.weapons = (["fireball", "beam"] as const).map((weapon, index) => {
            const icon = at(new FillImage(sheet.frame(Art[weapon]).colour, [64, 64], "bottom"), 6, -2);
            const key = at(label(index === 0 ? "left click" : "right click", 11), 38, 64);
            key.anchor.set(0.5);
            this.put(new Container({ children: [panel(76, 76), icon, key] }), [0.5, 1], [84 * index - 80, -92]);
            return [weapon, icon];
        });

        const dashKey = at(label("shift to dash", 11), 80, 11);
        dashKey.anchor.set(0.5);
        this.put(new Container({ children: [panel(160, 36), at(this.dash, 10, 21), dashKey] }), [0.5, 1], [-80, -134]);

        const sliders = (["master", "music", "effects"] as const).map((channel, index) =>
            at(
                slider(channel, mixer.volume(channel).value, (value) => (mixer.volume(channel).value = value)),
                16,
                14 + 32 * index,
            ),
        );
        const volumes = this.put(
            new Container({ children: [panel(256, 114), ...sliders], visible: false, eventMode: "static" }),
            [1, 0],
            [-272, 58],
        );
        this.put(button("Rooms", toggle.rooms), [1, 0], [-272, 16]);
        this.put(
            button("Sound", () => (volumes.visible = !volumes.visible)),
            [1, 0],
            [-184, 16],
        );
        this.put(button("Debug", toggle.debug), [1, 0], [-96, 16]);
        this.put(label("WASD to move  ·  wheel to zoom", 13, 0xd9d3ea), [1, 1], [-18, -18]).anchor.set(1);
    }

    update(client: Client, nowMs: number): void {
        const hero = client.world.things.get(client.world.own.thing);
        const [points, most] = [hero?.number("Health", "points") ?? 0, hero?.number("Health", "most") ?? 0];
        this.title.text = `${client.name}  ·  ${client.room?.type ?? "lobby"}`;
        this.points.text = `${points} / ${most}`;
        this.coins.text = hero?.number("Purse", "coins") ?? 0;
        this.health.fill(points / most);
        this.dash.fill(1 - client.predictedState(walkOrDash.state).cooldownSteps / COOLDOWN_STEPS);
        this.notice.visible = hero !== undefined && points === 0;
        for (const [weapon, icon] of this.weapons) icon.fill((nowMs - this.usedAtMs[weapon]) / COOLDOWNS_MS[weapon]);
    }
}
