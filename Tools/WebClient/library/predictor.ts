import type { Wall } from "./generated/Tickroom_pb.js";
import { add, length, lerp, scale, subtract, ZERO, type Vec2 } from "./vec2.js";
import { step, type Character } from "./walk.js";

// With more than these unanswered, the character stands and waits.
const MAX_PENDING = 64;
const ERROR_HALF_LIFE_MS = 80;

/**
 * Moves the player's own character at once, in one room. Each snapshot puts it where the server has it and repeats the
 * inputs that the server has yet to apply; any difference fades out of the picture.
 */
export class Predictor {
    walls: readonly Wall[] = [];
    skin = 0;
    /** How far the last snapshot was from what had been predicted. */
    lastCorrection = 0;
    private character: Character = { speed: 0, radius: 0, blockedBy: 0 };
    private pending: { sequence: number; move: Vec2 }[] = [];
    private position = ZERO;
    private previous = ZERO;
    private error = ZERO;
    private share = 0;
    private advancedAtMs = 0;

    constructor(
        private readonly tickMs: number,
        private readonly snapDistance: number,
    ) {}

    get isSteering(): boolean {
        return this.character.speed !== 0;
    }

    get shown(): Vec2 {
        return add(lerp(this.previous, this.position, this.share), this.error);
    }

    step(sequence: number, move: Vec2): void {
        this.previous = this.position;
        if (this.pending.length === MAX_PENDING) return;
        this.pending.push({ sequence, move });
        this.position = this.after(this.position, move);
    }

    reconcile(own: Character & Vec2, lastInput: number): void {
        const wasSteering = this.isSteering;
        this.character = own;
        this.pending = this.pending.filter(({ sequence }) => sequence > lastInput);
        const corrected = this.pending.reduce<Vec2>((position, { move }) => this.after(position, move), own);
        const correction = subtract(corrected, this.position);
        const error = subtract(this.error, correction);
        const glides = wasSteering && length(error) <= this.snapDistance;
        this.lastCorrection = wasSteering ? length(correction) : 0;
        this.previous = glides ? add(this.previous, correction) : corrected;
        this.error = glides ? error : ZERO;
        this.position = corrected;
    }

    /** The share is how much of the last input's tick has passed. */
    advance(nowMs: number, share: number): void {
        this.error = scale(this.error, 2 ** ((this.advancedAtMs - nowMs) / ERROR_HALF_LIFE_MS));
        this.advancedAtMs = nowMs;
        this.share = share;
    }

    private after(position: Vec2, move: Vec2): Vec2 {
        return step(position, this.character, move, this.tickMs / 1000, this.walls, this.skin);
    }
}
