#pragma once

#include <cmath>

#include "GameServer/Physics/Bounds.h"

namespace tickroom {

// No coordinate, size or speed is larger. At 100,000 a float still resolves 0.01.
inline constexpr float kMaxCoordinate = 1e7F;

class Outline;

// A circle, a box or an outline, with its position. Outline::At makes the last kind, whose centre and size are those of
// the box around it.
struct Shape {
    enum class Kind { Circle, Box, Outline };

    static Shape Circle(Vec2 centre, float radius) { return {Kind::Circle, centre, {1, 0}, {radius, radius}}; }
    static Shape Box(Vec2 centre, Vec2 size, float rotationDegrees = 0) {
        return {Kind::Box, centre, Heading(rotationDegrees), size / 2};
    }

    float Radius() const { return halfSize.x; }

    // How far it reaches from its centre along a unit vector.
    float ReachAlong(Vec2 axis) const {
        if (kind == Kind::Circle) return Radius();
        const Vec2 local = Unrotate(axis, heading);
        return std::abs(local.x) * halfSize.x + std::abs(local.y) * halfSize.y;
    }
    Vec2 Reach() const { return {ReachAlong({1, 0}), ReachAlong({0, 1})}; }
    Bounds GetBounds() const { return Bounds::Around(centre, Reach()); }

    Shape MovedBy(Vec2 displacement) const { return {kind, centre + displacement, heading, halfSize, outline}; }
    bool operator==(const Shape&) const = default;

    Kind kind = Kind::Circle;
    Vec2 centre;
    Vec2 heading{1, 0};
    Vec2 halfSize;
    // Null unless the kind is Outline. The shape does not keep the outline alive, but a PhysicsWorld does so for its
    // colliders.
    const Outline* outline = nullptr;
};

// These throw an Error that names `what`, for a value that is not finite or out of range, or a negative size.
void RequireBetween(float value, float lowest, float highest, const char* what);
void RequireValid(Vec2 vector, const char* what);
void RequireValid(const Shape& shape);

}  // namespace tickroom
