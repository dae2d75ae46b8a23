#include "GameServer/Ecs/World.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <typeinfo>
#include <utility>
#include <vector>

#include "GameServer/Ecs/Detail/Storage.h"
#include "GameServer/Ecs/TypeRegistry.h"
#include "GameServer/Ecs/WorldFormat.h"
#include "ServerCore/Base/Error.h"

namespace tickroom {

detail::Storage& detail::StorageOf(World& world) {
    return *world.storage_;
}

detail::SingletonTable& detail::EventQueuesOf(World& world) {
    return world.eventQueues_;
}

const detail::SingletonTable& detail::SingletonsOf(const World& world) {
    return world.singletons_;
}

World::World(std::shared_ptr<const TypeRegistry> registry)
    : registry_(std::move(registry)), storage_(std::make_unique<detail::Storage>()) {}

World::~World() {
    storage_->DestroyComponents();
}

bool World::Despawn(Entity entity) {
    storage_->RequireUnlocked("despawn an entity");
    if (!IsAlive(entity)) return false;
    if (const std::exception_ptr thrown = storage_->Despawn(entity)) std::rethrow_exception(thrown);
    return true;
}

bool World::IsAlive(Entity entity) const {
    return storage_->FindAlive(entity) != nullptr;
}

std::size_t World::EntityCount() const {
    return storage_->EntityCount();
}

Entity World::SpawnWith(const detail::Bundle& bundle, void** places) {
    storage_->RequireUnlocked("spawn an entity");
    return storage_->Spawn(bundle, places);
}

void World::AddTo(Entity entity, const detail::Bundle& bundle, void** places) {
    storage_->RequireUnlocked("add a component");
    detail::EntityRecord* record = storage_->FindAlive(entity);
    if (!record) {
        throw Error(fmt::format("cannot add {}: entity {} is not alive", TypeName(*bundle.types.front()->info),
                                ToString(entity)));
    }
    storage_->Reshape(entity, *record, bundle, places);
}

bool World::RemoveFrom(Entity entity, const detail::Bundle& bundle) {
    storage_->RequireUnlocked("remove a component");
    detail::EntityRecord* record = storage_->FindAlive(entity);
    return record && storage_->Reshape(entity, *record, bundle, nullptr);
}

void World::RequireUnshared(const char* action) const {
    storage_->RequireUnshared(action);
}

std::vector<Entity> World::Entities() const {
    std::vector<Entity> entities;
    entities.reserve(EntityCount());
    for (std::size_t index = 0; index < storage_->ArchetypeCount(); ++index) {
        const detail::Archetype& archetype = storage_->ArchetypeAt(index);
        entities.insert(entities.end(), archetype.Entities(), archetype.Entities() + archetype.Size());
    }
    return entities;
}

std::vector<ComponentInfo> World::Types() const {
    std::vector<ComponentInfo> types;
    for (detail::ComponentId id = 0; id < storage_->TypeCount(); ++id) {
        const detail::ComponentType& type = storage_->TypeAt(id);
        types.push_back({NameOf(type), registry_ && registry_->FindComponent(type), type.isEmpty ? 0 : type.size});
    }
    for (std::size_t index = 0; index < storage_->ArchetypeCount(); ++index) {
        detail::Archetype& archetype = storage_->ArchetypeAt(index);
        for (const detail::Column& column : archetype.Columns()) types[column.Id()].entityCount += archetype.Size();
    }
    std::ranges::sort(types, {}, &ComponentInfo::name);
    return types;
}

std::vector<std::string> World::TypesOf(Entity entity) const {
    std::vector<std::string> names;
    if (const detail::EntityRecord* record = storage_->FindAlive(entity)) {
        for (const detail::Column& column : storage_->ArchetypeAt(record->archetype).Columns()) {
            names.push_back(NameOf(column.Type()));
        }
    }
    std::ranges::sort(names);
    return names;
}

std::string World::NameOf(const detail::ComponentType& type) const {
    const detail::SavedType* saved = registry_ ? registry_->FindComponent(type) : nullptr;
    return saved ? saved->name : TypeName(*type.info);
}

std::vector<std::byte> World::Save() const {
    return detail::SaveWorld({*storage_, singletons_, registry_.get()});
}

void World::Load(ConstBytes save) {
    detail::LoadWorld(*storage_, singletons_, registry_.get(), save);
}

std::uint64_t World::Hash() const {
    return detail::HashWorld({*storage_, singletons_, registry_.get()});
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
