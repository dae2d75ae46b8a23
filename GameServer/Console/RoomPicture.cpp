#include "GameServer/Console/RoomPicture.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "GameServer/Replication/Networked.h"
#include "GameServer/Scene/NavAgent.h"
#include "GameServer/Scene/ObjectRecord.h"
#include "GameServer/Scene/SceneAccess.h"

namespace tickroom::detail {
namespace {

// Returns whether it has any that never moves.
bool AddColliders(RoomPicture& picture, const PhysicsWorld& physics, const ObjectRecord& record) {
    bool isStatic = false;
    for (const ColliderId id : record.Colliders()) {
        if (!id || !physics.Has(id)) continue;
        isStatic = physics.GetBody((record.host ? *record.host : record).body).type == BodyType::Static;
        const bool isTrigger = physics.GetCollider(id).isTrigger;
        if (isStatic && !isTrigger) continue;
        const Shape& shape = physics.ShapeOf(id);
        picture.colliders.push_back(
            {picture.things.size(), isTrigger, shape, shape.outline ? shape.outline->shared_from_this() : nullptr});
    }
    return isStatic;
}

void AddThing(RoomPicture& picture, Scene& scene, Entity entity, Transform at) {
    const World& world = scene.GetWorld();
    RoomPicture::Thing thing{entity};
    const auto* networked = world.TryGet<Networked>(entity);
    if (networked) {
        thing.kind = networked->kind;
        thing.flags |= RoomPicture::IsNetworked;
    }
    if (const auto* link = world.TryGet<ObjectLink>(entity)) {
        const ObjectRecord& record = *link->record;
        thing.name = record.name;
        if (record.parent) at = scene.ObjectOf(entity).WorldTransform();
        if (!record.active) thing.flags |= RoomPicture::Inactive;
        const bool isStatic = AddColliders(picture, SceneAccess::PhysicsAsLastSynced(scene), record);
        if (isStatic && !networked && record.scripts.empty()) thing.flags |= RoomPicture::IsScenery;
    }
    if (world.Has<Avatar>(entity)) thing.flags |= RoomPicture::IsAvatar;
    if (const auto* character = world.TryGet<Character>(entity))
        picture.colliders.push_back(
            {picture.things.size(), false, Shape::Circle(at.position, character->radius), nullptr});
    const auto* agent = picture.navMesh ? world.TryGet<NavAgent>(entity) : nullptr;
    if (agent && agent->Status() == AgentStatus::Moving)
        picture.routes.push_back({picture.things.size(), agent->route});
    thing.position = at.position;
    thing.rotationDegrees = at.rotationDegrees;
    picture.things.push_back(std::move(thing));
}

// What the rules of the view let through, for a replay. It does not ask the game's canSee.
std::vector<Entity> WithinView(const RoomPicture& picture, const World& world, Entity avatar, Vec2 centre,
                               float radius) {
    std::vector<Entity> objects;
    for (const RoomPicture::Thing& thing : picture.things) {
        const auto* networked = world.TryGet<Networked>(thing.entity);
        if (!networked || (thing.flags & RoomPicture::Inactive) != 0) continue;
        if (networked->onlyFor && networked->onlyFor != avatar) continue;
        if (networked->isEverywhere || Length(thing.position - centre) <= radius) objects.push_back(thing.entity);
    }
    return objects;
}

std::optional<RoomPicture::View> ViewOf(const RoomPicture& picture, const RoomSight& room, PlayerId viewer) {
    const auto avatar = room.avatars.find(viewer);
    const World& world = room.scene.GetWorld();
    const auto* transform = avatar == room.avatars.end() ? nullptr : world.TryGet<Transform>(avatar->second);
    if (!transform) return std::nullopt;
    const float radius = room.type.view.radius;
    return RoomPicture::View{
        transform->position, radius,
        room.toldTo ? room.toldTo(viewer) : WithinView(picture, world, avatar->second, transform->position, radius)};
}

}  // namespace

RoomPicture RoomPicture::Take(const RoomSight& room, PlayerId viewer) {
    const World& world = room.scene.GetWorld();
    RoomPicture picture{room.scene.Time().tick, room.tickPeriod, room.walls, room.type.navMesh};
    picture.things.reserve(std::min(world.EntityCount(), kMaxThings));
    for (const Entity entity : world.Entities()) {
        const auto* transform = world.TryGet<Transform>(entity);
        if (!transform) continue;
        if (picture.things.size() < kMaxThings || world.Has<Avatar>(entity)) {
            AddThing(picture, room.scene, entity, *transform);
        } else {
            ++picture.omittedThings;
        }
    }
    for (const auto& [player, entity] : room.avatars) {
        if (const auto* avatar = world.TryGet<Avatar>(entity))
            picture.players.push_back({player, avatar->name, entity});
    }
    picture.view = ViewOf(picture, room, viewer);
    return picture;
}

}  // namespace tickroom::detail
