#include "GameServer/Physics/Cast.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "GameServer/Physics/Collide.h"
#include "GameServer/Physics/Detail/PlacedOutline.h"

namespace tickroom {
namespace {

// The stretch of a motion that is within every slab so far, and the side on which it entered the last of them.
class Passage {
public:
    // The slab reaches so far to either side along the axis. The motion starts at `start` and covers `travel` of it.
    void Clip(Vec2 axis, float reach, float start, float travel) {
        if (travel == 0) {
            // Grazing is no hit, or a box could not slide along a wall.
            if (std::abs(start) >= reach) exit_ = -1;
            return;
        }
        const float side = travel > 0 ? -1.0F : 1.0F;
        const float enter = (side * reach - start) / travel;
        exit_ = std::min(exit_, (-side * reach - start) / travel);
        if (enter > enter_) {
            enter_ = enter;
            normal_ = axis * side;
        }
    }

    bool Exists() const { return enter_ <= exit_ && enter_ <= 1 && exit_ > 0; }
    float Enter() const { return std::max(enter_, 0.0F); }
    Vec2 Normal() const { return normal_; }

private:
    float enter_ = std::numeric_limits<float>::lowest();
    float exit_ = std::numeric_limits<float>::max();
    Vec2 normal_;
};

// A point that starts outside a circle around the origin. In doubles, as a long ray would lose a small circle.
std::optional<Impact> CastAtCircle(Vec2 start, Vec2 displacement, float radius) {
    const double lengthSquared = double{displacement.x} * displacement.x + double{displacement.y} * displacement.y;
    const double nearest = -(double{start.x} * displacement.x + double{start.y} * displacement.y) / lengthSquared;
    const double missX = start.x + nearest * displacement.x;
    const double missY = start.y + nearest * displacement.y;
    const double halfChordSquared = double{radius} * radius - missX * missX - missY * missY;
    if (nearest <= 0 || halfChordSquared <= 0) return std::nullopt;

    const double fraction = std::max(nearest - std::sqrt(halfChordSquared / lengthSquared), 0.0);
    if (fraction > 1) return std::nullopt;
    const Vec2 at{static_cast<float>(start.x + fraction * displacement.x),
                  static_cast<float>(start.y + fraction * displacement.y)};
    return Impact{static_cast<float>(fraction), {}, Normalized(at)};
}

// The circle's centre against the box grown by its radius, which has round corners.
std::optional<Impact> CastCircleAtBox(const Shape& circle, Vec2 displacement, const Shape& box) {
    const Vec2 start = Unrotate(circle.centre - box.centre, box.heading);
    const Vec2 travel = Unrotate(displacement, box.heading);
    Passage passage;
    passage.Clip({1, 0}, box.halfSize.x + circle.Radius(), start.x, travel.x);
    passage.Clip({0, 1}, box.halfSize.y + circle.Radius(), start.y, travel.y);
    if (!passage.Exists()) return std::nullopt;

    std::optional<Impact> impact = Impact{passage.Enter(), {}, passage.Normal()};
    const Vec2 at = start + travel * passage.Enter();
    if (circle.Radius() > 0 && std::abs(at.x) > box.halfSize.x && std::abs(at.y) > box.halfSize.y) {
        const Vec2 corner{std::copysign(box.halfSize.x, at.x), std::copysign(box.halfSize.y, at.y)};
        impact = CastAtCircle(start - corner, travel, circle.Radius());
    }
    if (!impact) return std::nullopt;
    impact->normal = Rotate(impact->normal, box.heading);
    return impact;
}

std::optional<Impact> CastBoxAtBox(const Shape& moving, Vec2 displacement, const Shape& target) {
    Passage passage;
    for (const Vec2 axis :
         {target.heading, Perpendicular(target.heading), moving.heading, Perpendicular(moving.heading)}) {
        passage.Clip(axis, moving.ReachAlong(axis) + target.ReachAlong(axis), Dot(moving.centre - target.centre, axis),
                     Dot(displacement, axis));
    }
    if (!passage.Exists()) return std::nullopt;

    // Rounding leaves them a little apart, and at a corner Collide finds nothing.
    const Shape arrived = moving.MovedBy(displacement * passage.Enter());
    const std::optional<Touch> touch = Collide(arrived, target, 1e-3F * Length(moving.halfSize));
    const Vec2 toward = Unrotate(target.centre - arrived.centre, arrived.heading);
    const Vec2 corner{std::copysign(arrived.halfSize.x, toward.x), std::copysign(arrived.halfSize.y, toward.y)};
    return Impact{passage.Enter(), touch ? touch->point : arrived.centre + Rotate(corner, arrived.heading),
                  passage.Normal()};
}

}  // namespace

std::optional<Impact> Cast(const Shape& moving, Vec2 displacement, const Shape& target) {
    if (displacement == Vec2{}) return std::nullopt;
    if (target.outline) return detail::PlacedOutline(target).ImpactOf(moving, displacement);
    if (moving.outline) {
        // Seen from the outline, it is the target that moves.
        const std::optional<Impact> seen = detail::PlacedOutline(moving).ImpactOf(target, -displacement);
        if (!seen) return std::nullopt;
        return Impact{seen->fraction, seen->point + displacement * seen->fraction, -seen->normal};
    }
    if (const std::optional<Touch> touch = Collide(moving, target); touch && touch->depth > 0) {
        if (Dot(displacement, touch->normal) <= 0) return std::nullopt;
        return Impact{0, touch->point, -touch->normal};
    }

    const bool movingIsCircle = moving.kind == Shape::Kind::Circle;
    if (target.kind == Shape::Kind::Box && !movingIsCircle) return CastBoxAtBox(moving, displacement, target);

    std::optional<Impact> impact;
    if (!movingIsCircle) {
        // Seen from the box, it is the circle that moves.
        impact = CastCircleAtBox(target, -displacement, moving);
        if (impact) *impact = {impact->fraction, target.centre - impact->normal * target.Radius(), -impact->normal};
        return impact;
    }
    impact = target.kind == Shape::Kind::Box
                 ? CastCircleAtBox(moving, displacement, target)
                 : CastAtCircle(moving.centre - target.centre, displacement, moving.Radius() + target.Radius());
    if (impact) impact->point = moving.centre + displacement * impact->fraction - impact->normal * moving.Radius();
    return impact;
}

}  // namespace tickroom
