#include "GameServer/Physics/Collide.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>

#include "GameServer/Physics/Detail/PlacedOutline.h"

namespace tickroom {
namespace {

float SignOf(float value) {
    return value < 0 ? -1.0F : 1.0F;
}

std::optional<Touch> Reversed(std::optional<Touch> touch) {
    if (touch) touch->normal = -touch->normal;
    return touch;
}

std::optional<Touch> CollideCircles(const Shape& first, const Shape& second, float margin) {
    const Vec2 between = second.centre - first.centre;
    const float distance = Length(between);
    const float depth = first.Radius() + second.Radius() - distance;
    if (depth < -margin) return std::nullopt;
    const Vec2 normal = distance > 1e-10F ? between / distance : Vec2{1, 0};
    return Touch{first.centre + normal * (first.Radius() - depth / 2), normal, depth};
}

std::optional<Touch> CollideBoxAndCircle(const Shape& box, const Shape& circle, float margin) {
    const Vec2 centre = Unrotate(circle.centre - box.centre, box.heading);
    const Vec2 beyond{std::abs(centre.x) - box.halfSize.x, std::abs(centre.y) - box.halfSize.y};
    const bool atCorner = beyond.x > 1e-10F && beyond.y > 1e-10F;
    const float distance = atCorner ? Length(beyond) : std::max(beyond.x, beyond.y);
    const float depth = circle.Radius() - distance;
    if (depth < -margin) return std::nullopt;

    const Vec2 outward = atCorner ? beyond / distance : beyond.x >= beyond.y ? Vec2{1, 0} : Vec2{0, 1};
    const Vec2 normal = Rotate({outward.x * SignOf(centre.x), outward.y * SignOf(centre.y)}, box.heading);
    return Touch{circle.centre - normal * (circle.Radius() - depth / 2), normal, depth};
}

// The middle of the part of the other box's nearest edge that is at the face with this outward normal.
Vec2 PointOnFace(const Shape& box, Vec2 normal, const Shape& other, float depth) {
    const Vec2 local = Unrotate(-normal, other.heading);
    const Vec2 corner{other.halfSize.x * SignOf(local.x), other.halfSize.y * SignOf(local.y)};
    const Vec2 neighbour =
        std::abs(local.x) > std::abs(local.y) ? Vec2{corner.x, -corner.y} : Vec2{-corner.x, corner.y};
    const Vec2 edge = Rotate(neighbour - corner, other.heading);

    // The edge rises from the deepest corner, and counts until it has left the box.
    const float rise = Dot(edge, normal);
    const float room = std::max(depth, 0.0F) + 1e-4F * Length(edge);
    const Vec2 tangent = Perpendicular(normal);
    const float reach = box.ReachAlong(tangent);
    const float from = Dot(other.centre - box.centre + Rotate(corner, other.heading), tangent);
    const float to = from + Dot(edge, tangent) * (rise > room ? room / rise : 1);
    const float along = (std::clamp(from, -reach, reach) + std::clamp(to, -reach, reach)) / 2;
    return box.centre + tangent * along + normal * (box.ReachAlong(normal) - depth / 2);
}

// Two boxes are apart exactly if one of their four axes parts them.
std::optional<Touch> CollideBoxes(const Shape& first, const Shape& second, float margin) {
    const Vec2 between = second.centre - first.centre;
    const auto overlapAlong = [&](Vec2 axis) {
        return first.ReachAlong(axis) + second.ReachAlong(axis) - std::abs(Dot(between, axis));
    };
    const std::array axes{first.heading, Perpendicular(first.heading), second.heading, Perpendicular(second.heading)};
    float depth = std::numeric_limits<float>::max();
    std::size_t best = 0;
    for (std::size_t index = 0; index < axes.size(); ++index) {
        const float overlap = overlapAlong(axes[index]);
        if (overlap < -margin) return std::nullopt;
        if (overlap < depth) {
            depth = overlap;
            best = index;
        }
    }
    const Vec2 normal = axes[best] * SignOf(Dot(between, axes[best]));
    if (depth <= margin && overlapAlong(Perpendicular(normal)) <= margin) return std::nullopt;
    const Vec2 point =
        best < 2 ? PointOnFace(first, normal, second, depth) : PointOnFace(second, -normal, first, depth);
    return Touch{point, normal, depth};
}

}  // namespace

std::optional<Touch> Collide(const Shape& first, const Shape& second, float margin) {
    if (second.outline) return detail::PlacedOutline(second).TouchOf(first, margin);
    if (first.outline) return Reversed(detail::PlacedOutline(first).TouchOf(second, margin));
    if (second.kind == Shape::Kind::Circle) {
        return first.kind == Shape::Kind::Circle ? CollideCircles(first, second, margin)
                                                 : CollideBoxAndCircle(first, second, margin);
    }
    if (first.kind == Shape::Kind::Box) return CollideBoxes(first, second, margin);
    return Reversed(CollideBoxAndCircle(second, first, margin));
}

}  // namespace tickroom
