#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <tuple>

#include "GameServer/Physics/Cast.h"
#include "GameServer/Physics/Detail/BodyStore.h"
#include "GameServer/Physics/Detail/Sliding.h"

namespace tickroom::detail {

struct SlotImpact {
    std::uint32_t slot;
    Impact impact;
};

// The first collider in the way of a shape, among those in the layers that accepts(const ColliderRecord&) lets through.
template <typename Accepts>
std::optional<SlotImpact> FirstImpact(BodyStore& store, const Shape& shape, Vec2 displacement, std::uint32_t layers,
                                      const Accepts& accepts) {
    // Of two that are reached at once, a face counts before a corner, such as the next tile's. The slot settles the
    // rest, so that the answer does not depend on the order of the search.
    const auto rank = [&](const SlotImpact& it) {
        const Vec2 tangent = Perpendicular(it.impact.normal);
        const Shape& target = store.ColliderAt(it.slot).placed;
        const float aside = Dot(shape.centre + displacement * it.impact.fraction - target.centre, tangent);
        return std::tuple(it.impact.fraction, std::abs(aside) - shape.ReachAlong(tangent) - target.ReachAlong(tangent),
                          it.slot);
    };

    std::optional<SlotImpact> first;
    Path path{shape.centre, displacement, shape.Reach()};
    store.Index().Query(path, layers, [&](std::uint32_t slot) {
        const ColliderRecord& record = store.ColliderAt(slot);
        const std::optional<Impact> impact = accepts(record) ? Cast(shape, displacement, record.placed) : std::nullopt;
        if (!impact || (first && rank(*first) < rank({slot, *impact}))) return;
        first = {slot, *impact};
        path.limit = impact->fraction;
    });
    return first;
}

}  // namespace tickroom::detail
