#pragma once

#include "GameServer/Physics/Vec2.h"

namespace tickroom {

// Lengths are in any one unit; the defaults suit centimetres or pixels.
struct PhysicsSettings {
    Vec2 gravity;
    // Solid colliders that are this close are in contact, so that one at rest does not flicker. Keep it well under the
    // smallest size, and over the rounding of the largest coordinate.
    float contactSkin = 0.1F;
    // More make stacks stiffer.
    int solverIterations = 6;

    // Against gravity; without it, toward y.
    Vec2 Up() const { return gravity == Vec2{} ? Vec2{0, 1} : Normalized(-gravity); }
};

// Whether a surface with this normal is ground.
inline bool IsGround(Vec2 normal, Vec2 up) {
    return Dot(normal, up) >= 0.7F;
}

}  // namespace tickroom
