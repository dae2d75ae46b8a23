#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "GameServer/Physics/Cast.h"
#include "GameServer/Physics/Collide.h"
#include "GameServer/Physics/Outline.h"

namespace tickroom::detail {

// A box without width.
inline Shape BoxAlong(Vec2 from, Vec2 to) {
    return {Shape::Kind::Box, (from + to) / 2, Normalized(to - from), {Length(to - from) / 2, 0}};
}

// A view of a shape that is an outline. Other shapes meet its edges, as boxes without width, until their centre is
// inside it. Then they are sent to the nearest edge. Of two edges that tie, the earlier counts, so that no answer
// depends on the order of a search.
class PlacedOutline {
public:
    explicit PlacedOutline(const Shape& shape) : shape_(shape), outline_(*shape.outline) {}

    // Both are in the order of the points.
    std::vector<Shape> Edges() const;
    std::vector<Shape> EdgesNear(const Shape& other, float margin) const;

    // Nothing unless the other shape's centre is inside. The normal is from the other shape, as in Collide.
    std::optional<Touch> TouchFromInside(const Shape& other) const;

    // These two are Collide and Cast, with the outline as the last shape.
    std::optional<Touch> TouchOf(const Shape& other, float margin) const;
    std::optional<Impact> ImpactOf(const Shape& moving, Vec2 displacement) const;

private:
    Shape EdgeAt(std::uint32_t index) const;
    Vec2 ToLocal(Vec2 point) const { return Unrotate(point - shape_.centre, shape_.heading); }
    Vec2 ToWorld(Vec2 point) const { return shape_.centre + Rotate(point, shape_.heading); }
    Vec2 LocalReachOf(const Shape& other, float margin) const;
    bool ContainsLocal(Vec2 point) const;
    Vec2 NearestLocal(Vec2 point) const;

    const Shape& shape_;
    const Outline& outline_;
};

}  // namespace tickroom::detail
