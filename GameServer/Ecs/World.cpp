#include "GameServer/Ecs/World.h"

#include <fmt/core.h>

#include "GameServer/Ecs/Detail/Storage.h"
#include "ServerCore/Base/Error.h"

namespace tickroom {

detail::Storage& detail::StorageOf(World& world) {
    return *world.storage_;
}

World::World() : storage_(std::make_unique<detail::Storage>()) {}

World::~World() = default;

bool World::Despawn(Entity entity) {
    storage_->RequireUnlocked("despawn an entity");
    if (!IsAlive(entity)) return false;
    storage_->Despawn(entity);
    return true;
}

bool World::IsAlive(Entity entity) const {
    return storage_->FindAlive(entity) != nullptr;
}

std::size_t World::EntityCount() const {
    return storage_->EntityCount();
}

Entity World::SpawnWith(std::span<detail::Change> changes) {
    storage_->RequireUnlocked("spawn an entity");
    const Entity entity = storage_->Entities().Reserve(detail::EntityTable::kWorldLane);
    storage_->Entities().Claim(entity);
    try {
        storage_->Apply(entity, changes);
    } catch (...) {
        storage_->Despawn(entity);
        throw;
    }
    return entity;
}

void World::AddTo(Entity entity, std::span<detail::Change> changes) {
    storage_->RequireUnlocked("add a component");
    if (!IsAlive(entity)) {
        throw Error(fmt::format("cannot add {}: entity {} is not alive", TypeName(*changes.front().type->info),
                                ToString(entity)));
    }
    storage_->Apply(entity, changes);
}

bool World::RemoveFrom(Entity entity, std::span<detail::Change> changes) {
    storage_->RequireUnlocked("remove a component");
    const detail::EntityRecord* record = storage_->FindAlive(entity);
    if (!record) return false;
    const std::uint32_t before = record->archetype;
    storage_->Apply(entity, changes);
    return record->archetype != before;
}

void* World::Find(Entity entity, const detail::ComponentType* type, bool forWriting) const {
    const detail::EntityRecord* record = storage_->FindAlive(entity);
    if (!record) return nullptr;
    detail::Column* column = storage_->ArchetypeAt(record->archetype).Find(storage_->FindType(type));
    if (!column) return nullptr;
    if (forWriting) column->MarkChanged(record->row, 1, storage_->Now());
    return column->At(record->row);
}

void World::ThrowMissing(Entity entity, const std::type_info& type) const {
    if (IsAlive(entity)) throw Error(fmt::format("entity {} has no {}", ToString(entity), TypeName(type)));
    throw Error(fmt::format("cannot get {}: entity {} is not alive", TypeName(type), ToString(entity)));
}

}  // namespace tickroom
