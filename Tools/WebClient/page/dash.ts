// How a hero moves, which is GameServer/Game/Dash.h.
import type { StepFunction } from "../library/index.js";
import { DashInputSchema, DashStateSchema } from "./generated/Sample_pb.js";

const STEPS = 4;
export const COOLDOWN_STEPS = 30;
const SPEED_FACTOR = 3.5;

export const walkOrDash: StepFunction<typeof DashInputSchema, typeof DashStateSchema> = {
    input: DashInputSchema,
    state: DashStateSchema,
    step(stride, input, state) {
        if (state.cooldownSteps > 0) {
            --state.cooldownSteps;
        } else if (input.dash) {
            const { x, y } = stride.move;
            const angle = x === 0 && y === 0 ? (stride.aimDegrees * Math.PI) / 180 : Math.atan2(y, x);
            Object.assign(state, { wayX: Math.cos(angle), wayY: Math.sin(angle) });
            Object.assign(state, { stepsLeft: STEPS, cooldownSteps: COOLDOWN_STEPS });
        }
        if (state.stepsLeft === 0) {
            stride.walk();
            return;
        }
        const distance = SPEED_FACTOR * stride.character.speed * stride.seconds;
        stride.slide({ x: state.wayX * distance, y: state.wayY * distance });
        if (--state.stepsLeft === 0) state.wayX = state.wayY = 0;
    },
};
