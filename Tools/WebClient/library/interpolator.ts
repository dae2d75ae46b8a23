import { length, lerp, subtract, type Spot } from "./vec2.js";
import type { Thing } from "./thing.js";
import type { World } from "./world.js";

export interface Placement extends Spot {
    /** In degrees, from x toward y. */
    readonly rotation: number;
}

const SAMPLES = 16;
// Beyond this the clock jumps; within it, it drifts by a share for each snapshot.
const MAX_CLOCK_ERROR_MS = 500;
const CLOCK_DRIFT = 0.05;
// The delay that jitter asks for: what it may grow to, how fast the need is forgotten, and how fast it may change. The
// last is the share by which the picture then runs slow or fast.
const LONGEST_DELAY_MS = 300;
const LONGEST_DELAY_TICKS = 12;
const FORGOTTEN_TICKS_PER_MS = 0.0001;
const MOST_DELAY_CHANGE = 0.1;

const latest = (thing: Thing): Placement => ({
    x: thing.number("Object", "x"),
    y: thing.number("Object", "y"),
    height: thing.number("Object", "height"),
    rotation: thing.number("Object", "rotation"),
});

/** Shows the things of one room a little in the past, between two snapshots. It stays further behind when they come late. */
export class Interpolator {
    shownTick = 0;
    delayTicks: number;
    private readonly tracks = new WeakMap<Thing, (Placement & { tick: number })[]>();
    private newestTick = 0;
    private leadTicks = 0;
    // The longest delay that was needed of late.
    private neededTicks = 0;

    constructor(
        private readonly tickMs: number,
        private readonly leastDelayTicks: number,
        private readonly snapDistance: number,
        private readonly adaptsToJitter = false,
    ) {
        this.delayTicks = leastDelayTicks;
    }

    add(world: World, nowMs: number): void {
        const error = world.tick - nowMs / this.tickMs - this.leadTicks;
        // This snapshot was needed from the moment at which the last one was shown.
        if (this.adaptsToJitter && this.newestTick !== 0) this.adaptDelay(world.tick - this.newestTick - error);
        this.leadTicks +=
            this.newestTick === 0 || Math.abs(error) * this.tickMs > MAX_CLOCK_ERROR_MS ? error : error * CLOCK_DRIFT;
        this.newestTick = world.tick;
        for (const thing of world.things.values()) {
            this.tracks.set(thing, [
                ...(this.tracks.get(thing) ?? []).slice(1 - SAMPLES),
                { ...latest(thing), tick: world.tick },
            ]);
        }
    }

    advance(nowMs: number): void {
        this.shownTick = Math.min(
            Math.max(nowMs / this.tickMs + this.leadTicks - this.delayTicks, this.shownTick),
            this.newestTick,
        );
    }

    placementOf(thing: Thing): Placement {
        const track = this.tracks.get(thing) ?? [];
        const next = track.findIndex(({ tick }) => tick > this.shownTick);
        const [from, to] = [track[next - 1], track[next]];
        if (!from || !to) return to ?? latest(thing);
        const ticks = to.tick - from.tick;
        if (length(subtract(to, from)) > this.snapDistance * ticks) return from;
        const share = (this.shownTick - from.tick) / ticks;
        const turn = ((to.rotation - from.rotation + 540) % 360) - 180;
        return {
            ...lerp(from, to, share),
            height: from.height + (to.height - from.height) * share,
            rotation: from.rotation + turn * share,
        };
    }

    // A stall that no delay would have hidden says nothing of the usual jitter.
    private adaptDelay(neededTicks: number): void {
        this.neededTicks -= FORGOTTEN_TICKS_PER_MS * this.tickMs;
        if (neededTicks <= Math.min(LONGEST_DELAY_MS / this.tickMs, LONGEST_DELAY_TICKS))
            this.neededTicks = Math.max(this.neededTicks, neededTicks);
        const change = Math.min(Math.max(this.neededTicks - this.delayTicks, -MOST_DELAY_CHANGE), MOST_DELAY_CHANGE);
        this.delayTicks = Math.max(this.delayTicks + change, this.leastDelayTicks);
    }
}
