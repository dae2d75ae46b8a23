#pragma once

#include <optional>

#include "GameServer/Physics/Shape.h"

namespace tickroom {

struct Touch {
    Vec2 point;
    // From the first shape toward the second: the shortest way to part them. Circles with one centre part along x.
    Vec2 normal;
    // Negative across a gap.
    float depth = 0;
};

// Nothing if the shapes are further apart than the margin. Boxes that meet only corner to corner do not touch, so one
// that slides along a row of tiles never meets the side of the next.
std::optional<Touch> Collide(const Shape& first, const Shape& second, float margin = 0);

}  // namespace tickroom
