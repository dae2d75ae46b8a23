import type { Graphics, Text } from "pixi.js";
import type { Client } from "../library/index.js";
import { traceWalls } from "./maps.js";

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

    update(client: Client, nowMs: number): void {
        if (nowMs - this.sample.atMs >= 1000) {
            const perSecond =
                (1000 * Math.max(client.bytesReceived - this.sample.bytes, 0)) / (nowMs - this.sample.atMs);
            this.sample = { atMs: nowMs, bytes: client.bytesReceived, perSecond };
        }
        this.pen.visible = this.text.visible = this.isOn;
        if (!this.isOn) return;

        const { own, things, tick } = client.world;
        const line = (color: number, width = 3): object => ({ color, width });
        traceWalls(this.pen.clear(), client.walls).stroke(line(0x6fffb0));
        for (const thing of things.values()) {
            const { x, y } = client.placementOf(thing);
            this.pen.circle(x, y, RADII[thing.kind] ?? 20).stroke(line(thing.id === own.thing ? 0xffd35c : 0x6fffb0));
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
