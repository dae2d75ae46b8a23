import { Container, Sprite, Texture } from "pixi.js";
import type { Client } from "../library/index.js";
import type { Mixer } from "./audio.js";
import type { Action } from "./controls.js";
import { COOLDOWN_STEPS, walkOrDash } from "./dash.js";
import { isSampleGame } from "./sampleGame.js";
import { Art, type Sheet } from "./textures.js";
import { AnchoredLayer, button, FillImage, fitText, GOLD, label, panel, slider } from "./ui.js";

// As in the server's Hero script.
const COOLDOWNS_MS = { fireball: 300, beam: 1500 };
type Weapon = keyof typeof COOLDOWNS_MS;

// The style sheet changes the chat's layout at the same width.
const NARROW = matchMedia("(max-width: 719px)");
const TOUCH = matchMedia("(pointer: coarse)");

export interface HudListener {
    toggleRooms(): void;
    toggleDebug(): void;
    press(action: Action): void;
    release(action: Action): void;
}

const at = <T extends Container>(child: T, x: number, y: number): T => Object.assign(child, { x, y });

function centred(text: string, fontSize: number, x: number, y: number): Container {
    const caption = at(label(text, fontSize), x, y);
    caption.anchor.set(0.5);
    return caption;
}

/** What stands on the screen during play. */
export class Hud extends AnchoredLayer {
    readonly usedAtMs = { fireball: -Infinity, beam: -Infinity };
    readonly debugText = label("", 14, 0x9fe8ff);
    /** Whether the player's room has the dash. */
    canDash = false;
    private readonly title = at(label("", 16), 14, 10);
    private readonly points = at(label("", 12), 20, 42);
    private readonly coins = at(label("", 16, GOLD), 248, 39);
    private readonly health = at(new FillImage(Texture.WHITE, [190, 18], "left", 0xe2506a), 14, 42);
    private readonly dash = at(new FillImage(Texture.WHITE, [140, 8], "left", 0x9fe8ff), 10, 21);
    private readonly notice = label("You have fallen…", 30);
    private readonly hint = label(
        TOUCH.matches ? "drag to walk  ·  tap to fire" : "WASD to move  ·  wheel to zoom",
        13,
    );
    private readonly icons = new Map<Weapon, FillImage>();
    /** Health and coins. They are hidden until there has been a hero, and keep their values while there is none. */
    private readonly vitals: Container;
    private readonly status: Container;
    private readonly menu: Container;
    private readonly volumes: Container;
    private readonly dashButton: Container;
    private readonly actions: Container;
    private readonly plates = { tall: panel(320, 74), short: panel(320, 42) };
    private shownTitle = "";

    constructor(
        sheet: Sheet,
        mixer: Mixer,
        private readonly listener: HudListener,
    ) {
        super({ visible: false });
        const coin = at(new Sprite({ texture: sheet.frame(Art.coin).colour, scale: 2.4 }), 212, 29);
        this.vitals = new Container({ children: [this.health, this.points, coin, this.coins], visible: false });
        this.status = new Container({ children: [this.plates.tall, this.plates.short, this.title, this.vitals] });
        this.notice.anchor.set(0.5);

        const sliders = (["master", "music", "effects"] as const).map((channel, index) => {
            const widget = slider(channel, mixer.volume(channel).value, (value) => mixer.setVolume(channel, value));
            return at(widget, 16, 14 + 32 * index);
        });
        this.volumes = new Container({ children: [panel(256, 114), ...sliders], visible: false, eventMode: "static" });
        const buttons = [
            button("Rooms", listener.toggleRooms),
            button("Sound", () => (this.volumes.visible = !this.volumes.visible)),
            button("Debug", listener.toggleDebug),
        ];
        this.menu = new Container({ children: buttons.map((widget, index) => at(widget, 88 * index, 0)) });

        const dashKey = centred(TOUCH.matches ? "dash" : "shift to dash", 11, 80, 11);
        this.dashButton = this.actionButton("dash", [panel(160, 36), this.dash, dashKey]);
        const weapons = (["fireball", "beam"] as const).map((weapon, index) => {
            const icon = at(new FillImage(sheet.frame(Art[weapon]).colour, [64, 64], "bottom"), 6, -2);
            const key = TOUCH.matches ? `fire ${index + 1}` : index === 0 ? "left click" : "right click";
            this.icons.set(weapon, icon);
            return at(this.actionButton(weapon, [panel(76, 76), icon, centred(key, 11, 38, 64)]), 84 * index, 42);
        });
        this.actions = new Container({ children: [this.dashButton, ...weapons] });

        this.layOut();
        NARROW.addEventListener("change", () => this.layOut());
    }

    /** The next player must not see this one's values. */
    forgetHero(): void {
        this.vitals.visible = false;
    }

    update(client: Client, nowMs: number): void {
        const hero = client.world.things.get(client.world.own.thing);
        const isSample = isSampleGame(client);
        this.showTitle(client.name, client.room ? `  ·  ${client.room.type}` : "");
        if (hero && isSample) {
            const [points, most] = [hero.number("Health", "points"), hero.number("Health", "most")];
            this.vitals.visible = true;
            this.points.text = `${points} / ${most}`;
            this.coins.text = hero.number("Purse", "coins");
            this.health.fill(points / most);
        }
        this.plates.tall.visible = this.vitals.visible;
        this.plates.short.visible = !this.vitals.visible;
        this.notice.visible = isSample && hero?.number("Health", "points") === 0;
        this.hint.visible = hero !== undefined && !this.volumes.visible;

        // Another game has the same two buttons, but they mean something else there.
        this.actions.visible = hero !== undefined && (isSample || TOUCH.matches);
        this.dashButton.visible = this.canDash;
        this.dash.fill(1 - client.predictedState(walkOrDash.state).cooldownSteps / COOLDOWN_STEPS);
        for (const [weapon, icon] of this.icons) {
            icon.visible = isSample;
            icon.fill((nowMs - this.usedAtMs[weapon]) / COOLDOWNS_MS[weapon]);
        }
    }

    private showTitle(name: string, room: string): void {
        if (name + room === this.shownTitle) return;
        this.shownTitle = name + room;
        fitText(this.title, name, room, 292);
    }

    // A mouse has buttons of its own, and must be able to aim at what lies behind these.
    private actionButton(action: Action, children: Container[]): Container {
        const widget = new Container({ children, label: action, eventMode: TOUCH.matches ? "static" : "none" });
        const release = (): void => this.listener.release(action);
        return widget
            .on("pointerdown", () => this.listener.press(action))
            .on("pointerup", release)
            .on("pointerupoutside", release);
    }

    private layOut(): void {
        this.put(this.status, [0, 0], [16, 16]);
        this.put(this.notice, [0.5, 0.35], [0, 0]);
        if (NARROW.matches) {
            this.put(this.menu, [0, 0], [16, 98]);
            this.put(this.hint, [0, 0], [18, 140]).anchor.set(0);
            this.put(this.debugText, [0, 0], [18, 164]);
            this.put(this.actions, [1, 1], [-176, -184]);
            this.put(this.volumes, [0, 0], [16, 140]);
            return;
        }
        this.put(this.menu, [1, 0], [-272, 16]);
        this.put(this.debugText, [0, 0], [18, 104]);
        // A thumb reaches the corner.
        if (TOUCH.matches) {
            this.put(this.actions, [1, 1], [-176, -134]);
            this.put(this.hint, [1, 1], [-192, -18]).anchor.set(1);
        } else {
            this.put(this.actions, [0.5, 1], [-80, -134]);
            this.put(this.hint, [1, 1], [-18, -18]).anchor.set(1);
        }
        this.put(this.volumes, [1, 0], [-272, 58]);
    }
}
