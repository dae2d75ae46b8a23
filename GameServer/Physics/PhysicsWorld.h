#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "GameServer/Physics/Contact.h"
#include "GameServer/Physics/PhysicsSettings.h"

namespace tickroom {

namespace detail {
class BodyStore;
class PhysicsBridge;
class Stepper;
class TaskRunner;
struct NearestQuery;
}  // namespace detail

struct QueryFilter {
    // The layers to look at.
    std::uint32_t mask = kAllLayers;
    bool includeTriggers = false;
    // Usually the asker's own.
    BodyId ignored;
    // If the asker has a layer, colliders whose masks leave it out are ignored too.
    std::optional<std::uint8_t> layer;
    // If it is set, colliders for whose user data it is true are ignored too.
    std::function<bool(std::uint64_t)> ignores;
};

struct Hit {
    ColliderId collider;
    std::uint64_t userData = 0;
    float distance = 0;
    Vec2 point;
    // Out of what was hit.
    Vec2 normal;
};

struct Slide {
    Vec2 displacement;
    // The last thing that was in the way.
    std::optional<Hit> blockedBy;
    bool grounded = false;
};

// Bodies and their colliders, as plain data. The same calls give the same bits on every platform.
//
// One thread at a time, queries included. Every function throws Error, and changes nothing, for an id that names
// nothing or a value that RequireValid refuses.
class PhysicsWorld {
public:
    // Of bodies, and of colliders.
    static constexpr std::size_t kCapacity = 1 << 20;

    explicit PhysicsWorld(const PhysicsSettings& settings = {});
    ~PhysicsWorld();
    PhysicsWorld(const PhysicsWorld&) = delete;
    PhysicsWorld& operator=(const PhysicsWorld&) = delete;

    const PhysicsSettings& Settings() const { return settings_; }
    void SetSettings(const PhysicsSettings& settings);

    BodyId AddBody(const Body& body);
    // With its colliders.
    void RemoveBody(BodyId id);
    const Body& GetBody(BodyId id) const;
    void SetBody(BodyId id, const Body& body);
    // Both act on dynamic bodies alone.
    void AddForce(BodyId id, Vec2 force);
    void AddImpulse(BodyId id, Vec2 impulse);

    ColliderId AddCollider(BodyId body, const Collider& collider);
    // The next step reports an Exit for each of its contacts.
    void RemoveCollider(ColliderId id);
    bool Has(ColliderId id) const;
    const Collider& GetCollider(ColliderId id) const;
    void SetCollider(ColliderId id, const Collider& collider);
    // Where it is in the world.
    const Shape& ShapeOf(ColliderId id) const;

    // By slot. The revision changes whenever the list may have.
    std::vector<Wall> Walls() const;
    std::uint64_t WallRevision() const;

    // Advances by up to 10 s. The events are in the order of their colliders' slots, and valid until the next step.
    std::span<const ContactEvent> Step(float seconds);
    // Those that have had an Enter and no Exit.
    std::vector<Contact> ContactsOf(ColliderId id) const;
    std::span<const Contact> Contacts() const;
    // For a world that is rebuilt: these count as having had their Enter. It fills in their user data.
    void RestoreContacts(std::span<const Contact> contacts);

    // The nearest hit. A ray ignores a collider that it starts inside, and with no direction it hits nothing.
    std::optional<Hit> Raycast(Vec2 origin, Vec2 direction, float maxDistance, const QueryFilter& filter = {}) const;
    // A shape that starts inside a collider hits it at distance 0 if it moves further in.
    std::optional<Hit> ShapeCast(const Shape& shape, Vec2 displacement, const QueryFilter& filter = {}) const;
    // By slot. A hit's normal is the shortest way out for the shape.
    std::vector<Hit> Overlap(const Shape& shape, const QueryFilter& filter = {}) const;

    // A character's step: how far the shape gets when it slides along what is in its way. It changes nothing, so a
    // client can predict with it. A shape that starts inside something is first pushed out.
    Slide MoveAndSlide(const Shape& shape, Vec2 displacement, const QueryFilter& filter = {}) const;

private:
    friend class detail::PhysicsBridge;
    friend class WalkMap;

    // These two give the same bits on any number of threads.
    std::span<const ContactEvent> Step(float seconds, detail::TaskRunner& tasks);
    void FindNearest(std::span<detail::NearestQuery> queries, detail::TaskRunner& tasks) const;
    // As MoveAndSlide, without the look at the ground.
    Slide SlideOnly(const Shape& shape, Vec2 displacement, const QueryFilter& filter) const;

    PhysicsSettings settings_;
    std::unique_ptr<detail::BodyStore> store_;
    std::unique_ptr<detail::Stepper> stepper_;
};

}  // namespace tickroom
