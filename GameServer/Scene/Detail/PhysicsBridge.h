#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "GameServer/Ecs/Query.h"
#include "GameServer/Scene/ObjectRecord.h"

namespace tickroom::detail {

// Keeps a PhysicsWorld like the objects' components, and brings each step's results back to them and their scripts.
class PhysicsBridge {
public:
    PhysicsBridge(SceneState& scene, const PhysicsSettings& settings);

    // With all that has been noted.
    PhysicsWorld& Current();
    const PhysicsWorld& AsLastSynced() const { return world_; }

    // A handle has given out one of its physical components.
    void NoteMoved(ObjectRecord& record);
    // Systems have run, and may have written any.
    void NoteSystemsRan() { mayHaveChanged_ = true; }

    // At once, with its descendants or alone. A collider that goes gives its exits now.
    void Sync(ObjectRecord& record);
    void SyncAlone(ObjectRecord& record);
    // For an object that is inactive for good, as its descendants are.
    void Forget(ObjectRecord& record);

    void Step(float seconds);
    // In the world as it was last synced.
    void FindNearest(std::span<NearestQuery> queries) const;
    Slide MoveAndSlide(ObjectRecord& record, Vec2 displacement);

    // Whether the collider still exists, on an object that is not being destroyed.
    bool IsCurrent(ColliderId id) const;
    // Whether a solid static collider in one of those layers overlaps the shape.
    bool HasWallIn(const Shape& shape, std::uint32_t mask);

private:
    template <typename T>
    using ChangeQuery = Query<const ObjectLink, Changed<T>>;

    template <typename T>
    const T* Enabled(const ObjectRecord& record) const;
    ObjectRecord& HostOf(ObjectRecord& record) const;
    void SyncBody(ObjectRecord& record);
    void SyncCollider(ObjectRecord& record, ColliderId& id, const Collider& wanted);
    void SyncPolygon(ObjectRecord& record, const PolygonCollider& polygon, const Transform& at);
    void DropCollider(ColliderId& id, std::vector<Contact>& ended);
    Transform RelativeToHost(const ObjectRecord& record) const;
    void ReadBack(float seconds);
    void Deliver(ContactPhase phase, const Contact& contact);

    SceneState& scene_;
    PhysicsWorld world_;
    Query<const ObjectLink, const Transform, Changed<Transform>> transforms_;
    ChangeQuery<Rigidbody> rigidbodies_;
    ChangeQuery<BoxCollider> boxes_;
    ChangeQuery<CircleCollider> circles_;
    ChangeQuery<PolygonCollider> polygons_;
    Query<const ObjectLink, const Rigidbody, const Transform, Without<Inactive>, Without<Disabled<Rigidbody>>> movers_;
    std::vector<Entity> moved_;
    std::size_t nextMoved_ = 0;
    bool mayHaveChanged_ = false;
};

}  // namespace tickroom::detail
