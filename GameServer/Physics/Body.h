#pragma once

#include <compare>
#include <cstdint>

#include "GameServer/Physics/Shape.h"

namespace tickroom {

// The id of a body or a collider in one PhysicsWorld. It is a slot and a generation, so an id that is kept too long
// finds nothing. The default value names nothing.
template <typename Named>
struct PhysicsId {
    std::uint32_t slot = 0;
    std::uint32_t generation = 0;

    explicit operator bool() const { return generation != 0; }
    auto operator<=>(const PhysicsId&) const = default;
};

enum class BodyType : std::uint8_t {
    Static,     // Moves only when it is set somewhere else.
    Kinematic,  // Moves by its velocity. Nothing pushes it, and it stops for nothing.
    Dynamic,    // Moves by its velocity, forces and gravity, and is pushed out of what it hits.
};

// The position and motion that a set of colliders share. Bodies do not spin: the rotation stays as it was set.
struct Body {
    BodyType type = BodyType::Static;
    Vec2 position;
    float rotationDegrees = 0;
    Vec2 velocity;
    // Acts during the next step, which then clears it.
    Vec2 force;

    float mass = 1;
    // Each step divides the velocity by 1 + drag * seconds.
    float drag = 0;
    // How much it bounces, from 0 (not at all) to 1. A contact uses the larger value of its two bodies.
    float restitution = 0;
    float gravityScale = 1;
    // The body sweeps its path in each step, so that it does not jump over thin colliders.
    bool continuous = false;

    // Set by each step: whether it rests on something that slopes by less than 45 degrees.
    bool grounded = false;

    bool operator==(const Body&) const = default;
};

inline constexpr std::uint32_t kAllLayers = 0xFFFF'FFFF;

// A shape on a body, and the rules for what the shape meets.
struct Collider {
    // Relative to its body.
    Shape shape;
    // Reports what overlaps it, and pushes nothing.
    bool isTrigger = false;
    // From 0 to 31. Two colliders meet if each has the bit of the other's layer in its mask.
    std::uint8_t layer = 0;
    std::uint32_t mask = kAllLayers;
    // Any value of yours. Contacts and hits carry it.
    std::uint64_t userData = 0;

    bool operator==(const Collider&) const = default;
};

// A solid collider of a static body, where it is in the world. It is a circle or a box: an outline gives one box
// without width for each of its edges.
struct Wall {
    Shape shape;
    std::uint8_t layer = 0;
};

using BodyId = PhysicsId<Body>;
using ColliderId = PhysicsId<Collider>;

// These throw an Error that names the field.
void RequireValid(const Body& body);
void RequireValid(const Collider& collider);

}  // namespace tickroom
