#pragma once

#include <optional>

#include "GameServer/Physics/Shape.h"

namespace tickroom {

// Where and how deeply two shapes overlap.
struct Touch {
    Vec2 point;
    // From the first shape toward the second: the shortest way to part them. Circles with one centre part along x.
    Vec2 normal;
    // How far the shapes overlap. It is negative if there is a gap between them.
    float depth = 0;
};

// Tests two shapes for overlap. Returns nothing if the shapes are further apart than the margin. Boxes that meet only
// corner to corner do not touch, so one that slides along a row of tiles never meets the side of the next.
std::optional<Touch> Collide(const Shape& first, const Shape& second, float margin = 0);

}  // namespace tickroom
