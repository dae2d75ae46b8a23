#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <vector>

#include "GameServer/Physics/Collide.h"
#include "GameServer/Physics/Detail/BodyStore.h"
#include "GameServer/Physics/PhysicsSettings.h"

namespace tickroom::detail {

inline void NoteGround(Body& body, Vec2 normal, Vec2 up) {
    if (body.type != BodyType::Static && IsGround(normal, up)) body.grounded = true;
}

// Stops bodies that are closing in, and parts those that overlap, by going over the contacts several times.
class ContactSolver {
public:
    explicit ContactSolver(BodyStore& store) : store_(store) {}

    // Slower approaches do not bounce, or gravity would keep a body that should rest hopping.
    void Begin(float slowestBounce);
    // The touch is from the first collider to the second. False, and ignored, unless one is on a dynamic body.
    bool Add(const ColliderRecord& one, const ColliderRecord& other, const Touch& touch);
    // The same, but a body in a corner of an outline is held by each edge that is within the skin.
    bool AddWithEdges(const ColliderRecord& one, const ColliderRecord& other, const Touch& touch, float skin);
    void DropHiddenWalls(float tolerance);
    void NoteGrounded(Vec2 up) const;

    void SolveVelocities(int iterations);
    void SolvePositions(int iterations);

private:
    // Of those that one collider touches, so that a body on a thousand does not cost a million.
    static constexpr std::ptrdiff_t kMaxHidingWalls = 16;

    struct Side {
        const ColliderRecord* collider;
        const Shape* surface;  // The collider's shape, or the edge of it that is touched.
        Body* body;
        float share;  // Of each correction; 0 for a body that cannot be pushed.
        Vec2 start;

        Vec2 Velocity() const { return body->type == BodyType::Static ? Vec2{} : body->velocity; }
    };

    struct Constraint {
        Side first;
        Side second;  // Always dynamic.
        Vec2 normal;
        float depth;
        float partingSpeed;
        float speedGiven;
        bool isHidden;

        float Speed() const { return Dot(second.Velocity() - first.Velocity(), normal); }
    };

    bool Add(const ColliderRecord& one, const Shape& surface, const ColliderRecord& other, const Touch& touch);

    BodyStore& store_;
    std::deque<Shape> touchedEdges_;  // Constraints point into it.
    float slowestBounce_ = 0;
    // Those against what cannot be pushed go last, so that a crowd does not press a body through a wall.
    std::array<std::vector<Constraint>, 2> groups_;
};

}  // namespace tickroom::detail
