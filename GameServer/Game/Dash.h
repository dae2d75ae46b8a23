#pragma once

#include <cstdint>

#include "GameServer/Physics/StepFunction.h"
#include "Sample.pb.h"

// How a hero moves. The server runs this for each input, and a C++ client gives it to Client::Predict. The page has the
// same in Tools/WebClient/page/dash.ts.

namespace sample {

inline constexpr std::uint32_t kDashSteps = 4;
inline constexpr std::uint32_t kDashCooldownSteps = 30;
inline constexpr float kDashSpeedFactor = 3.5F;

// It counts steps and not seconds of a clock, so that a client can repeat it.
inline void WalkOrDash(tickroom::Stride& stride, const DashInput& input, DashState& state) {
    if (state.cooldown_steps() > 0) {
        state.set_cooldown_steps(state.cooldown_steps() - 1);
    } else if (input.dash()) {
        const bool isStanding = stride.move == tickroom::Vec2{};
        const tickroom::Vec2 way = isStanding ? tickroom::Heading(stride.aimDegrees) : Normalized(stride.move);
        state.set_way_x(way.x);
        state.set_way_y(way.y);
        state.set_steps_left(kDashSteps);
        state.set_cooldown_steps(kDashCooldownSteps);
    }
    if (state.steps_left() == 0) {
        stride.Walk();
        return;
    }
    stride.Slide(tickroom::Vec2{state.way_x(), state.way_y()} *
                 (kDashSpeedFactor * stride.character.speed * stride.seconds));
    state.set_steps_left(state.steps_left() - 1);
    // The state is sent whenever it changes, so it keeps nothing that is no longer needed.
    if (state.steps_left() == 0) {
        state.clear_way_x();
        state.clear_way_y();
    }
}

}  // namespace sample
