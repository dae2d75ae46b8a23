#include "GameServer/Ecs/HeldValues.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "GameServer/Ecs/Detail/Storage.h"

namespace tickroom::detail {

std::vector<HeldValue> ComponentsOf(World& world, const TypeRegistry& registry, Entity entity) {
    std::vector<HeldValue> components;
    Storage& storage = StorageOf(world);
    if (const EntityRecord* record = storage.FindAlive(entity)) {
        for (const Column& column : storage.ArchetypeAt(record->archetype).Columns())
            components.push_back({&column.Type(), registry.FindComponent(column.Type()), column.At(record->row)});
    }
    return components;
}

std::vector<HeldValue> SavedSingletonsOf(const World& world, const TypeRegistry& registry) {
    std::vector<HeldValue> singletons;
    for (const auto& [name, saved] : registry.ByName()) {
        if (const void* value = saved.singleton ? SingletonsOf(world).Find(*saved.singleton) : nullptr)
            singletons.push_back({saved.type, &saved, value});
    }
    return singletons;
}

void ForEachEntity(World& world, const TypeRegistry& registry,
                   const std::function<void(Entity, const std::vector<HeldValue>&)>& visit) {
    Storage& storage = StorageOf(world);
    const StorageLock lock(storage);
    for (std::size_t index = 0; index < storage.ArchetypeCount(); ++index) {
        Archetype& archetype = storage.ArchetypeAt(index);
        std::vector<const Column*> columns;
        std::vector<HeldValue> values;
        for (const Column& column : archetype.Columns()) {
            const SavedType* saved = registry.FindComponent(column.Type());
            if (!saved) continue;
            columns.push_back(&column);
            values.push_back({saved->type, saved, nullptr});
        }
        for (std::uint32_t row = 0; row < archetype.Size(); ++row) {
            for (std::size_t place = 0; place < columns.size(); ++place) values[place].value = columns[place]->At(row);
            visit(archetype.Entities()[row], values);
        }
    }
}

}  // namespace tickroom::detail
