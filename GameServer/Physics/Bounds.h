#pragma once

#include <algorithm>

#include "GameServer/Physics/Vec2.h"

namespace tickroom {

// An axis-aligned box. Its edges count as inside.
struct Bounds {
    Vec2 min;
    Vec2 max;

    static constexpr Bounds Around(Vec2 centre, Vec2 reach) { return {centre - reach, centre + reach}; }

    constexpr bool Overlaps(const Bounds& other) const {
        return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y && other.min.y <= max.y;
    }
    constexpr Bounds Grown(Vec2 by) const { return {min - by, max + by}; }
    constexpr Bounds Joined(const Bounds& other) const {
        return {{std::min(min.x, other.min.x), std::min(min.y, other.min.y)},
                {std::max(max.x, other.max.x), std::max(max.y, other.max.y)}};
    }
};

}  // namespace tickroom
