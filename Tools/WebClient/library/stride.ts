import {
    create,
    fromBinary,
    toBinary,
    type DescMessage,
    type MessageInitShape,
    type MessageShape,
} from "@bufbuild/protobuf";
import type { Wall } from "./generated/Tickroom_pb.js";
import type { Ground } from "./ground.js";
import { scale, subtract, type Spot, type Vec2 } from "./vec2.js";
import { moveAndSlide, type Character } from "./walk.js";

/** What a character moves among, in one room. */
export interface Surroundings {
    readonly walls: readonly Wall[];
    readonly skin: number;
    /** Only on a 3D level. */
    readonly ground?: Ground;
}

/** One tick's worth of steering. */
export interface Steering {
    /** No longer than 1. */
    readonly move: Vec2;
    readonly aimDegrees: number;
    readonly buttons: number;
}

/** One step of the player's character, as the server's `Stride` is. A step function changes the spot. */
export class Stride implements Steering {
    readonly move: Vec2;
    readonly aimDegrees: number;
    readonly buttons: number;

    constructor(
        public spot: Spot,
        steering: Steering,
        readonly seconds: number,
        readonly character: Character,
        private readonly surroundings: Surroundings,
    ) {
        ({ move: this.move, aimDegrees: this.aimDegrees, buttons: this.buttons } = steering);
    }

    /** The default step. */
    walk(): void {
        this.slide(scale(this.move, this.character.speed * this.seconds));
    }

    /** Slides along the walls. On a level it also stays on the ground, and takes the ground's height. */
    slide(displacement: Vec2): void {
        const { walls, skin, ground } = this.surroundings;
        const { x, y } = moveAndSlide(this.spot, this.character, displacement, walls, skin);
        const height = this.groundUnder();
        this.spot =
            ground && height !== undefined
                ? ground.slide({ ...this.spot, height }, subtract({ x, y }, this.spot))
                : { x, y, height: this.spot.height };
    }

    /** The height of the ground that the character stands on, or would land on. Nothing without a level. */
    groundUnder(spot = this.spot): number | undefined {
        return this.surroundings.ground?.heightUnder(spot);
    }
}

/** A game's own movement. It must do what the server's `StepFunction` does, and depend on its arguments alone. */
export interface StepFunction<Input extends DescMessage, State extends DescMessage> {
    input: Input;
    state: State;
    /** It changes the stride's spot and the state. */
    step(stride: Stride, input: MessageShape<Input>, state: MessageShape<State>): void;
}

/** The same over serialised messages, so that the predictor need not know their types. */
export interface PackedStepFunction {
    makeInput(): Uint8Array;
    /** Returns the new state. */
    step(stride: Stride, input: Uint8Array, state: Uint8Array): Uint8Array;
}

export function pack<Input extends DescMessage, State extends DescMessage>(
    given: StepFunction<Input, State>,
    makeInput: () => MessageInitShape<Input>,
): PackedStepFunction {
    return {
        makeInput: () => toBinary(given.input, create(given.input, makeInput())),
        step: (stride, input, before) => {
            const state = fromBinary(given.state, before);
            given.step(stride, fromBinary(given.input, input), state);
            return toBinary(given.state, state);
        },
    };
}
