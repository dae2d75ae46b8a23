import type { OwnStep as OwnStepNews, S_GROUND, Wall } from "./generated/Tickroom_pb.js";
import { Ground } from "./ground.js";
import { Stride, type PackedStepFunction, type Steering } from "./stride.js";
import type { Spot, Vec2 } from "./vec2.js";
import type { Character } from "./walk.js";

// With more than these unanswered, the character stands and waits.
const MAX_PENDING = 64;
const ERROR_HALF_LIFE_MS = 80;

const ORIGIN: Spot = { x: 0, y: 0, height: 0 };
const NO_BYTES: Uint8Array = new Uint8Array();

/** The first plus so many times the second. */
const plus = (a: Spot, b: Spot, times = 1): Spot => ({
    x: a.x + b.x * times,
    y: a.y + b.y * times,
    height: a.height + b.height * times,
});
const lengthOf = ({ x, y, height }: Spot): number => Math.hypot(x, y, height);

interface PendingInput extends Steering {
    readonly sequence: number;
    readonly gameInput: Uint8Array;
}

/**
 * Moves the player's own character at once, in one room. Each snapshot puts it where the server has it and repeats the
 * inputs that the server has yet to apply; any difference fades out of the picture.
 */
export class Predictor {
    walls: readonly Wall[] = [];
    skin = 0;
    ground?: Ground;
    isGroundArriving = false;
    /** How far the last snapshot was from what had been predicted. */
    lastCorrection = 0;
    /** Of the room's step function, after the last input. */
    state: Uint8Array = NO_BYTES;
    /** As the server last had it. Nothing in a room in which characters only walk on flat ground. */
    ownStep?: { function: string; height: number; state: Uint8Array };
    private wasSteering = false;
    private character: Character = { speed: 0, radius: 0, blockedBy: 0 };
    private pending: PendingInput[] = [];
    private spot = ORIGIN;
    private previous = ORIGIN;
    private error = ORIGIN;
    private share = 0;
    private advancedAtMs = 0;

    /** In a room whose function is not among these, it predicts plain walking. */
    constructor(
        private readonly tickMs: number,
        private readonly snapDistance: number,
        private readonly functions: ReadonlyMap<string, PackedStepFunction>,
    ) {}

    get isSteering(): boolean {
        return this.character.speed !== 0 && !this.isGroundArriving;
    }

    get shown(): Spot {
        return plus(plus(this.previous, plus(this.spot, this.previous, -1), this.share), this.error);
    }

    addGround({ clearance, floors, ledges, more }: S_GROUND): void {
        (this.ground ??= new Ground(clearance)).add(floors, ledges);
        this.isGroundArriving = more;
    }

    noteOwnStep(news: OwnStepNews): void {
        this.ownStep = {
            function: news.function ?? this.ownStep?.function ?? "",
            height: news.height ?? this.ownStep?.height ?? 0,
            // A copy, since a packet's bytes are only a view.
            state: news.state?.slice() ?? this.ownStep?.state ?? NO_BYTES,
        };
    }

    makeGameInput(): Uint8Array {
        return this.functions.get(this.ownStep?.function ?? "")?.makeInput() ?? NO_BYTES;
    }

    step(input: PendingInput): void {
        this.previous = this.spot;
        if (this.pending.length === MAX_PENDING) return;
        this.pending.push(input);
        this.apply(input);
    }

    reconcile(own: Character & Vec2, lastInput: number): void {
        const predicted = this.spot;
        this.character = own;
        this.pending = this.pending.filter(({ sequence }) => sequence > lastInput);
        this.spot = { x: own.x, y: own.y, height: this.ownStep?.height ?? 0 };
        this.state = this.ownStep?.state ?? NO_BYTES;
        for (const input of this.pending) this.apply(input);

        const correction = plus(this.spot, predicted, -1);
        const error = plus(this.error, correction, -1);
        const glides = this.wasSteering && lengthOf(error) <= this.snapDistance;
        this.lastCorrection = this.wasSteering ? lengthOf(correction) : 0;
        this.previous = glides ? plus(this.previous, correction) : this.spot;
        this.error = glides ? error : ORIGIN;
        this.wasSteering = this.isSteering;
    }

    /** The share is how much of the last input's tick has passed. */
    advance(nowMs: number, share: number): void {
        this.error = plus(ORIGIN, this.error, 2 ** ((this.advancedAtMs - nowMs) / ERROR_HALF_LIFE_MS));
        this.advancedAtMs = nowMs;
        this.share = share;
    }

    // A step that throws moves nothing on the server either.
    private apply(input: PendingInput): void {
        if (!this.isSteering) return;
        const stride = new Stride(this.spot, input, this.tickMs / 1000, this.character, this);
        const own = this.functions.get(this.ownStep?.function ?? "");
        try {
            if (own) this.state = own.step(stride, input.gameInput, this.state);
            else stride.walk();
            this.spot = stride.spot;
        } catch (error) {
            console.error(error);
        }
    }
}
