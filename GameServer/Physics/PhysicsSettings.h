#pragma once

#include "GameServer/Physics/Vec2.h"

namespace tickroom {

// The settings of a PhysicsWorld. Lengths may be in any one unit, and the defaults suit centimetres or pixels.
struct PhysicsSettings {
    Vec2 gravity;
    // Solid colliders that are this close are in contact, so that one at rest does not flicker. Keep it well under the
    // smallest size, and over the rounding of the largest coordinate.
    float contactSkin = 0.1F;
    // More iterations make stacks of bodies stiffer.
    int solverIterations = 6;

    // Up is against gravity. Without gravity it is toward positive y.
    Vec2 Up() const { return gravity == Vec2{} ? Vec2{0, 1} : Normalized(-gravity); }
};

// Whether a surface with this normal is ground.
inline bool IsGround(Vec2 normal, Vec2 up) {
    return Dot(normal, up) >= 0.7F;
}

}  // namespace tickroom
