#pragma once

#include <functional>
#include <vector>

#include "GameServer/Ecs/TypeRegistry.h"
#include "GameServer/Ecs/World.h"

// Reads a world's values without knowing their types, and without counting as a change to any.
namespace tickroom::detail {

// It is valid until the world next changes.
struct HeldValue {
    const ComponentType* type;
    // Null for a type that is not registered.
    const SavedType* saved;
    const void* value;
};

// None if the entity is not alive.
std::vector<HeldValue> ComponentsOf(World& world, const TypeRegistry& registry, Entity entity);
// The registered ones, by name.
std::vector<HeldValue> SavedSingletonsOf(const World& world, const TypeRegistry& registry);
// Visits each entity once, with its registered components.
void ForEachEntity(World& world, const TypeRegistry& registry,
                   const std::function<void(Entity, const std::vector<HeldValue>&)>& visit);

}  // namespace tickroom::detail
