#pragma once

#include <algorithm>
#include <optional>

#include "GameServer/Physics/Cast.h"

namespace tickroom::detail {

// How much of the displacement takes a shape to within `gap` of the surface, measured along the normal.
inline float FractionLeavingGap(const Impact& impact, Vec2 displacement, float gap) {
    const float approach = -Dot(displacement, impact.normal);
    return approach > 0 ? std::max(impact.fraction - gap / approach, 0.0F) : 0;
}

// Adds to `moved` how far a shape gets when it slides along what is in its way, and returns the sum.
// firstImpact(moved, left) casts the shape from where it has got to, along the way that is left.
template <typename FindImpact>
Vec2 SlideAlong(Vec2 moved, Vec2 displacement, float gap, const FindImpact& firstImpact) {
    constexpr int kMaxSlides = 4;
    Vec2 left = displacement;
    Vec2 lastNormal;
    for (int leg = 0; leg < kMaxSlides && left != Vec2{}; ++leg) {
        const std::optional<Impact> impact = firstImpact(moved, left);
        const float fraction = impact ? FractionLeavingGap(*impact, left, gap) : 1;
        moved += left * fraction;
        if (!impact) break;

        left = (left - impact->normal * Dot(left, impact->normal)) * (1 - fraction);
        // In a corner, sliding along this wall would lead back into the last one, or back the way it came.
        if (Dot(left, displacement) <= 0 || Dot(left, lastNormal) < -gap / 16) break;
        lastNormal = impact->normal;
    }
    return moved;
}

}  // namespace tickroom::detail
