#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "GameServer/Physics/Body.h"
#include "GameServer/Physics/Detail/SlotPool.h"
#include "GameServer/Physics/Detail/SpatialIndex.h"

namespace tickroom::detail {

struct BodyRecord {
    Body body;
    Vec2 heading;
    std::uint32_t firstCollider = kNoSlot;
    std::uint32_t movingPlace = kNoSlot;
};

struct ColliderRecord {
    Shape placed;
    std::uint32_t body = kNoSlot;
    std::uint32_t next = kNoSlot;  // Of the same body.
    Collider collider;
    bool isWall = false;
};

// A world's bodies and colliders, with the index kept in step. Its callers have checked the values.
class BodyStore {
public:
    // These two throw Error for an id that names nothing.
    std::uint32_t SlotOf(BodyId id) const;
    std::uint32_t SlotOf(ColliderId id) const;
    bool Holds(ColliderId id) const { return colliders_.Holds(id.slot, id.generation); }

    BodyId BodyIdAt(std::uint32_t slot) const { return {slot, bodies_.GenerationOf(slot)}; }
    ColliderId ColliderIdAt(std::uint32_t slot) const { return {slot, colliders_.GenerationOf(slot)}; }
    BodyRecord& BodyAt(std::uint32_t slot) { return bodies_[slot]; }
    const BodyRecord& BodyAt(std::uint32_t slot) const { return bodies_[slot]; }
    const ColliderRecord& ColliderAt(std::uint32_t slot) const { return colliders_[slot]; }

    // The slots of the bodies that are not static.
    const std::vector<std::uint32_t>& Moving() const { return moving_; }
    SpatialIndex& Index() { return index_; }
    std::vector<Wall> Walls() const;
    std::uint64_t WallRevision() const { return wallRevision_; }

    BodyId AddBody(const Body& body);
    void SetBody(std::uint32_t slot, const Body& body);
    void RemoveBody(std::uint32_t slot);
    // Takes its colliders along, and stops at the edge of the coordinates.
    void PlaceBody(std::uint32_t slot, Vec2 position);

    ColliderId AddCollider(std::uint32_t body, const Collider& collider);
    void SetCollider(std::uint32_t slot, const Collider& collider);
    void RemoveCollider(std::uint32_t slot);

private:
    void SetMoving(std::uint32_t slot, bool moving);
    void KeepOutline(std::uint32_t slot, const Outline* outline);
    void NoteChange(ColliderRecord& record, bool isWall);
    SpatialIndex::Traits Place(ColliderRecord& record);
    void UpdateCollider(std::uint32_t slot);
    void UpdateColliders(const BodyRecord& record);

    SlotPool<BodyRecord> bodies_;
    SlotPool<ColliderRecord> colliders_;
    std::vector<std::uint32_t> moving_;
    // By the slot of the collider whose shape points to it.
    std::unordered_map<std::uint32_t, std::shared_ptr<const Outline>> outlines_;
    SpatialIndex index_;
    std::uint64_t wallRevision_ = 0;
};

inline Vec2 ClampToWorld(Vec2 v) {
    return {std::clamp(v.x, -kMaxCoordinate, kMaxCoordinate), std::clamp(v.y, -kMaxCoordinate, kMaxCoordinate)};
}

}  // namespace tickroom::detail
