#include "GameServer/Physics/Detail/BodyStore.h"

#include <fmt/format.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "GameServer/Physics/Detail/PlacedOutline.h"
#include "GameServer/Physics/PhysicsWorld.h"
#include "ServerCore/Base/Error.h"

namespace tickroom::detail {
namespace {

template <typename Record>
void RequireRoom(const SlotPool<Record>& pool, const char* what) {
    if (pool.HasFreeSlot() || pool.Size() < PhysicsWorld::kCapacity) return;
    throw Error(fmt::format("a physics world holds at most {} {}", PhysicsWorld::kCapacity, what));
}

}  // namespace

std::uint32_t BodyStore::SlotOf(BodyId id) const {
    if (!bodies_.Holds(id.slot, id.generation)) throw Error("that body has been removed, or never existed");
    return id.slot;
}

std::uint32_t BodyStore::SlotOf(ColliderId id) const {
    if (!Holds(id)) throw Error("that collider has been removed, or never existed");
    return id.slot;
}

BodyId BodyStore::AddBody(const Body& body) {
    RequireRoom(bodies_, "bodies");
    const std::uint32_t slot = bodies_.Add({body, Heading(body.rotationDegrees)});
    SetMoving(slot, body.type != BodyType::Static);
    return BodyIdAt(slot);
}

void BodyStore::SetBody(std::uint32_t slot, const Body& body) {
    BodyRecord& record = bodies_[slot];
    const Body before = std::exchange(record.body, body);
    const bool turned = before.rotationDegrees != body.rotationDegrees;
    if (turned) record.heading = Heading(body.rotationDegrees);
    SetMoving(slot, body.type != BodyType::Static);
    if (turned || before.position != body.position || before.type != body.type) UpdateColliders(record);
}

void BodyStore::RemoveBody(std::uint32_t slot) {
    while (bodies_[slot].firstCollider != kNoSlot) RemoveCollider(bodies_[slot].firstCollider);
    SetMoving(slot, false);
    bodies_.Remove(slot);
}

void BodyStore::PlaceBody(std::uint32_t slot, Vec2 position) {
    BodyRecord& record = bodies_[slot];
    record.body.position = ClampToWorld(position);
    UpdateColliders(record);
}

void BodyStore::SetMoving(std::uint32_t slot, bool moving) {
    std::uint32_t& place = bodies_[slot].movingPlace;
    if (moving == (place != kNoSlot)) return;
    if (moving) {
        place = static_cast<std::uint32_t>(moving_.size());
        moving_.push_back(slot);
        return;
    }
    moving_[place] = moving_.back();
    bodies_[moving_.back()].movingPlace = place;
    moving_.pop_back();
    place = kNoSlot;
}

ColliderId BodyStore::AddCollider(std::uint32_t body, const Collider& collider) {
    RequireRoom(colliders_, "colliders");
    const std::uint32_t slot = colliders_.Add({{}, body, bodies_[body].firstCollider, collider});
    bodies_[body].firstCollider = slot;
    KeepOutline(slot, collider.shape.outline);
    const SpatialIndex::Traits traits = Place(colliders_[slot]);
    index_.Insert(slot, colliders_[slot].placed.GetBounds(), traits);
    return ColliderIdAt(slot);
}

void BodyStore::SetCollider(std::uint32_t slot, const Collider& collider) {
    KeepOutline(slot, collider.shape.outline);
    if (std::exchange(colliders_[slot].collider, collider) != collider) UpdateCollider(slot);
}

void BodyStore::RemoveCollider(std::uint32_t slot) {
    std::uint32_t* link = &bodies_[colliders_[slot].body].firstCollider;
    while (*link != slot) link = &colliders_[*link].next;
    *link = colliders_[slot].next;
    NoteChange(colliders_[slot], false);
    index_.Remove(slot);
    colliders_.Remove(slot);
    KeepOutline(slot, nullptr);
}

void BodyStore::KeepOutline(std::uint32_t slot, const Outline* outline) {
    if (outline) {
        outlines_[slot] = outline->shared_from_this();
    } else {
        outlines_.erase(slot);
    }
}

std::vector<Wall> BodyStore::Walls() const {
    std::vector<Wall> walls;
    for (std::uint32_t slot = 0; slot < colliders_.Size(); ++slot) {
        const ColliderRecord& record = colliders_[slot];
        if (!record.isWall) continue;
        if (record.placed.outline) {
            for (const Shape& edge : PlacedOutline(record.placed).Edges())
                walls.push_back({edge, record.collider.layer});
        } else {
            walls.push_back({record.placed, record.collider.layer});
        }
    }
    return walls;
}

void BodyStore::NoteChange(ColliderRecord& record, bool isWall) {
    if (std::exchange(record.isWall, isWall) || isWall) ++wallRevision_;
}

SpatialIndex::Traits BodyStore::Place(ColliderRecord& record) {
    const BodyRecord& owner = bodies_[record.body];
    const Shape& local = record.collider.shape;
    record.placed = {local.kind, owner.body.position + Rotate(local.centre, owner.heading),
                     Rotate(local.heading, owner.heading), local.halfSize, local.outline};
    NoteChange(record, owner.body.type == BodyType::Static && !record.collider.isTrigger);
    return {owner.body.type == BodyType::Static, record.collider.isTrigger, record.collider.layer};
}

void BodyStore::UpdateCollider(std::uint32_t slot) {
    const SpatialIndex::Traits traits = Place(colliders_[slot]);
    index_.Update(slot, colliders_[slot].placed.GetBounds(), traits);
}

void BodyStore::UpdateColliders(const BodyRecord& record) {
    for (std::uint32_t slot = record.firstCollider; slot != kNoSlot; slot = colliders_[slot].next) UpdateCollider(slot);
}

}  // namespace tickroom::detail
