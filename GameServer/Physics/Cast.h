#pragma once

#include <optional>

#include "GameServer/Physics/Shape.h"

namespace tickroom {

// Where Cast found that two shapes first touch.
struct Impact {
    // The share of the displacement, from 0 to 1, after which they touch.
    float fraction = 0;
    Vec2 point;
    // It points out of the target, against the motion.
    Vec2 normal;
};

// Finds where a shape that moves in a straight line first touches a target. A shape that overlaps the target from the
// start hits it at fraction 0 if it moves further in, and not at all otherwise. A shape that does not move hits
// nothing.
std::optional<Impact> Cast(const Shape& moving, Vec2 displacement, const Shape& target);

}  // namespace tickroom
