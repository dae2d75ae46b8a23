import type { Graphics, Text } from "pixi.js";
import type { Client } from "../library/index.js";
import { isSampleGame } from "./sampleGame.js";
import { cornersOf } from "./wallShapes.js";

// The server sends walls, and no other collider, so these repeat its prefabs.
const RADII: Record<string, number> = { Hero: 30, Monster: 34, Fireball: 12, Coin: 28, Portal: 50 };

/** Shows what the picture hides: colliders, the view, and where the server has the player. */
export class DebugOverlay {
    isOn = false;
    private sample = { atMs: 0, bytes: 0, perSecond: 0 };

    constructor(
        private readonly pen: Graphics,
        private readonly text: Text,
    ) {}

    /** The unit is the view's. */
    update(client: Client, nowMs: number, unit: number): void {
        if (nowMs - this.sample.atMs >= 1000) {
            const perSecond =
                (1000 * Math.max(client.bytesReceived - this.sample.bytes, 0)) / (nowMs - this.sample.atMs);
            this.sample = { atMs: nowMs, bytes: client.bytesReceived, perSecond };
        }
        this.pen.visible = this.text.visible = this.isOn;
        if (!this.isOn) return;

        const { own, things, tick } = client.world;
        const line = (color: number, width = 3): object => ({ color, width: width * unit });
        const radii = isSampleGame(client) ? RADII : {};
        this.pen.clear();
        // A large map has too many walls to trace in each frame.
        for (const wall of client.walls) {
            if (Math.hypot(wall.x - own.x, wall.y - own.y) > client.viewRadius + wall.halfX + wall.halfY) continue;
            if (wall.isBox) this.pen.poly(cornersOf(wall));
            else this.pen.circle(wall.x, wall.y, wall.halfX);
        }
        this.pen.stroke(line(0x6fffb0));
        for (const thing of things.values()) {
            const { x, y } = client.placementOf(thing);
            this.pen
                .circle(x, y, radii[thing.kind] ?? 20 * unit)
                .stroke(line(thing.id === own.thing ? 0xffd35c : 0x6fffb0));
        }
        this.pen.circle(own.x, own.y, client.viewRadius).stroke(line(0x9fe8ff, 6));
        this.pen.circle(own.x, own.y, own.radius).stroke(line(0xff5a7a));
        this.text.text = [
            `ping  ${client.roundTripMs.toFixed(0)} ms`,
            `received  ${this.sample.perSecond.toFixed(0)} B/s`,
            `tick ${tick}  took ${client.serverTickCostMs.toFixed(2)} ms`,
            `in view  ${things.size}`,
            `correction  ${client.lastCorrection.toFixed(2)}`,
            "gold: predicted   red: server",
        ].join("\n");
    }
}
