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

// Chooses which colliders a cast or an overlap test may find.
struct QueryFilter {
    // The layers to look at, with a bit for each.
    std::uint32_t mask = kAllLayers;
    bool includeTriggers = false;
    // This body's colliders are left out. It is usually the caller's own body.
    BodyId ignored;
    // The caller's own layer. If it is set, colliders whose masks lack that layer are left out too.
    std::optional<std::uint8_t> layer;
    // If it is set, it is given a collider's userData, and returns true to leave that collider out.
    std::function<bool(std::uint64_t)> ignores;
};

// A collider that a query has found.
struct Hit {
    ColliderId collider;
    std::uint64_t userData = 0;
    float distance = 0;
    Vec2 point;
    // It points out of the collider that was hit.
    Vec2 normal;
};

// The result of MoveAndSlide. Its displacement is how far the shape got.
struct Slide {
    Vec2 displacement;
    // The last collider that was in the way.
    std::optional<Hit> blockedBy;
    bool grounded = false;
};

// Simulates 2D bodies and their colliders, and answers queries about them. The same calls give the same bits on every
// platform.
//
// Use it from one thread at a time, even for queries. Every function throws Error, and changes nothing, for an id that
// names nothing or a value that RequireValid refuses.
class PhysicsWorld {
public:
    // The most bodies that a world holds, and the most colliders.
    static constexpr std::size_t kCapacity = 1 << 20;

    explicit PhysicsWorld(const PhysicsSettings& settings = {});
    ~PhysicsWorld();
    PhysicsWorld(const PhysicsWorld&) = delete;
    PhysicsWorld& operator=(const PhysicsWorld&) = delete;

    const PhysicsSettings& Settings() const { return settings_; }
    void SetSettings(const PhysicsSettings& settings);

    BodyId AddBody(const Body& body);
    // Removes the body's colliders too.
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
    // The collider's shape in the world's coordinates.
    const Shape& ShapeOf(ColliderId id) const;

    // The solid colliders of static bodies, in the order of their slots. The revision changes whenever that list may
    // have changed.
    std::vector<Wall> Walls() const;
    std::uint64_t WallRevision() const;

    // Advances by up to 10 s. The events are in the order of their colliders' slots, and valid until the next step.
    std::span<const ContactEvent> Step(float seconds);
    // These give the contacts that have had an Enter and no Exit yet: those of one collider, or all of them.
    std::vector<Contact> ContactsOf(ColliderId id) const;
    std::span<const Contact> Contacts() const;
    // For a world that is rebuilt from a save. The contacts count as having had their Enter. Their user data is taken
    // from the colliders.
    void RestoreContacts(std::span<const Contact> contacts);

    // The nearest hit. A ray ignores a collider that it starts inside, and with no direction it hits nothing.
    std::optional<Hit> Raycast(Vec2 origin, Vec2 direction, float maxDistance, const QueryFilter& filter = {}) const;
    // A shape that starts inside a collider hits it at distance 0 if it moves further in.
    std::optional<Hit> ShapeCast(const Shape& shape, Vec2 displacement, const QueryFilter& filter = {}) const;
    // Every collider that the shape overlaps, in the order of their slots. A hit's normal is the shortest way out for
    // the shape.
    std::vector<Hit> Overlap(const Shape& shape, const QueryFilter& filter = {}) const;

    // Works out how far the shape gets when it slides along what is in its way, as someone who walks does. It changes
    // nothing, so a client can predict with it. A shape that starts inside a collider is first pushed out.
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
