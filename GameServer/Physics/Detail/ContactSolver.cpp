#include "GameServer/Physics/Detail/ContactSolver.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "GameServer/Physics/Detail/PlacedOutline.h"

namespace tickroom::detail {

void ContactSolver::Begin(float slowestBounce) {
    slowestBounce_ = slowestBounce;
    for (std::vector<Constraint>& group : groups_) group.clear();
    touchedEdges_.clear();
}

bool ContactSolver::Add(const ColliderRecord& one, const ColliderRecord& other, const Touch& touch) {
    return Add(one, one.placed, other, touch);
}

bool ContactSolver::AddWithEdges(const ColliderRecord& one, const ColliderRecord& other, const Touch& touch,
                                 float skin) {
    if ((one.placed.outline == nullptr) == (other.placed.outline == nullptr)) return Add(one, other, touch);
    const ColliderRecord& outlined = one.placed.outline ? one : other;
    const ColliderRecord& plain = one.placed.outline ? other : one;
    const PlacedOutline outline(outlined.placed);
    if (outline.TouchFromInside(plain.placed)) return Add(one, other, touch);

    bool isAdded = false;
    for (const Shape& edge : outline.EdgesNear(plain.placed, skin)) {
        if (const std::optional<Touch> onEdge = Collide(edge, plain.placed, skin))
            isAdded |= Add(outlined, touchedEdges_.emplace_back(edge), plain, *onEdge);
    }
    return isAdded;
}

bool ContactSolver::Add(const ColliderRecord& one, const Shape& surface, const ColliderRecord& other,
                        const Touch& touch) {
    Body& first = store_.BodyAt(one.body).body;
    Body& second = store_.BodyAt(other.body).body;
    const auto lightness = [](const Body& body) { return body.type == BodyType::Dynamic ? 1 / body.mass : 0; };
    const float total = lightness(first) + lightness(second);
    if (total == 0) return false;

    Constraint constraint{.first = {&one, &surface, &first, lightness(first) / total, first.position},
                          .second = {&other, &other.placed, &second, lightness(second) / total, second.position},
                          .normal = touch.normal,
                          .depth = touch.depth};
    if (second.type != BodyType::Dynamic) {
        std::swap(constraint.first, constraint.second);
        constraint.normal = -constraint.normal;
    }
    if (const float approach = -constraint.Speed(); approach > slowestBounce_) {
        constraint.partingSpeed = approach * std::max(first.restitution, second.restitution);
    }
    groups_[first.type == second.type ? 0 : 1].push_back(constraint);
    return true;
}

void ContactSolver::NoteGrounded(Vec2 up) const {
    for (const std::vector<Constraint>& group : groups_) {
        for (const Constraint& it : group) {
            NoteGround(*it.first.body, -it.normal, up);
            NoteGround(*it.second.body, it.normal, up);
        }
    }
}

// A wall that lies wholly behind the surface of another cannot be in the way: leaving that one leaves both. This is the
// side of the next tile in a floor, which would stop a box and make a circle hop.
void ContactSolver::DropHiddenWalls(float tolerance) {
    const auto hides = [tolerance](const Constraint& front, const Constraint& back) {
        const auto top = [&](const Shape& wall) {
            return Dot(wall.centre, front.normal) + wall.ReachAlong(front.normal);
        };
        return front.first.body->type == BodyType::Static && back.first.body->type == BodyType::Static &&
               top(*back.first.surface) <= top(*front.first.surface) + tolerance;
    };
    std::vector<Constraint>& walls = groups_[1];
    std::ranges::stable_sort(walls, {}, [](const Constraint& it) { return it.second.collider; });
    for (auto back = walls.begin(), own = back; back != walls.end(); ++back) {
        if (own->second.collider != back->second.collider) own = back;
        const auto end = own + std::min(walls.end() - own, kMaxHidingWalls);
        for (auto front = own; front != end && front->second.collider == back->second.collider; ++front) {
            back->isHidden |= !front->isHidden && hides(*front, *back) && !hides(*back, *front);
        }
    }
    std::erase_if(walls, [](const Constraint& it) { return it.isHidden; });
}

void ContactSolver::SolveVelocities(int iterations) {
    for (int iteration = 0; iteration < iterations; ++iteration) {
        for (std::vector<Constraint>& group : groups_) {
            for (Constraint& it : group) {
                // It may take back what it gave in an earlier pass, but never pull.
                const float change = std::max(it.partingSpeed - it.Speed(), -it.speedGiven);
                if (change == 0) continue;
                it.speedGiven += change;
                it.first.body->velocity = ClampToWorld(it.first.body->velocity - it.normal * (change * it.first.share));
                it.second.body->velocity =
                    ClampToWorld(it.second.body->velocity + it.normal * (change * it.second.share));
            }
        }
    }
}

void ContactSolver::SolvePositions(int iterations) {
    for (int iteration = 0; iteration < iterations; ++iteration) {
        for (std::vector<Constraint>& group : groups_) {
            for (const Constraint& it : group) {
                const Vec2 parted =
                    (it.second.body->position - it.second.start) - (it.first.body->position - it.first.start);
                const float depth = it.depth - Dot(parted, it.normal);
                if (depth <= 0) continue;
                it.first.body->position -= it.normal * (depth * it.first.share);
                it.second.body->position += it.normal * (depth * it.second.share);
            }
        }
    }
    for (const std::vector<Constraint>& group : groups_) {
        for (const Constraint& it : group) {
            for (const Side& side : {it.first, it.second}) {
                if (side.body->position != side.start) store_.PlaceBody(side.collider->body, side.body->position);
            }
        }
    }
}

}  // namespace tickroom::detail
