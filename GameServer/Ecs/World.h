#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "GameServer/Ecs/Detail/ComponentType.h"
#include "GameServer/Ecs/Detail/SingletonTable.h"
#include "GameServer/Ecs/Entity.h"

namespace tickroom {

class World;

namespace detail {
class Storage;
Storage& StorageOf(World& world);
}  // namespace detail

// Entities, their components, and singletons. Worlds share nothing; each is used by one thread at a time, and must
// outlive its queries, commands and schedules.
//
// A component is any type that can be moved. Its move constructor and destructor must not throw, and may reach the
// world only by queueing Commands.
//
// Spawn, Despawn, Add and Remove take effect at once and invalidate every reference to a component. They therefore
// throw Error during a query, and in a system that does not take the World: use Commands there.
class World {
public:
    World();
    ~World();
    World(const World&) = delete;
    World& operator=(const World&) = delete;

    template <typename... Components>
    Entity Spawn(Components... components) {
        std::array<detail::Change, sizeof...(Components)> changes{detail::Adding(components)...};
        return SpawnWith(changes);
    }

    // False if the entity was not alive.
    bool Despawn(Entity entity);

    // Replaces the components that the entity already has. Throws Error if it is not alive.
    template <typename... Components>
    void Add(Entity entity, Components... components) {
        detail::Change changes[]{detail::Adding(components)...};
        AddTo(entity, changes);
    }

    // False if the entity had none of them, or was not alive.
    template <typename... Components>
    bool Remove(Entity entity) {
        detail::Change changes[]{detail::Removing<Components>()...};
        return RemoveFrom(entity, changes);
    }

    bool IsAlive(Entity entity) const;
    std::size_t EntityCount() const;

    template <typename T>
    bool Has(Entity entity) const {
        return TryGet<T>(entity) != nullptr;
    }

    // Null if the entity lacks the component or is not alive. Asking for a T counts as changing it; asking for a
    // const T, or asking a const World, does not.
    template <typename T>
    T* TryGet(Entity entity) {
        return static_cast<T*>(Find(entity, detail::ComponentTypeOf<T>(), !std::is_const_v<T>));
    }
    template <typename T>
    const T* TryGet(Entity entity) const {
        return static_cast<const T*>(Find(entity, detail::ComponentTypeOf<T>(), false));
    }

    // Like TryGet, but throws Error in place of returning null.
    template <typename T>
    T& Get(Entity entity) {
        if (T* component = TryGet<T>(entity)) return *component;
        ThrowMissing(entity, typeid(T));
    }
    template <typename T>
    const T& Get(Entity entity) const {
        if (const T* component = TryGet<T>(entity)) return *component;
        ThrowMissing(entity, typeid(T));
    }

    // A singleton is a world's one value of a type, apart from any entity. It keeps its address until the world ends,
    // and outlives the components. Adding a second of the same type throws Error.
    template <typename T>
    T& AddSingleton(T value) {
        return EmplaceSingleton<T>(std::move(value));
    }
    template <typename T, typename... Arguments>
    T& EmplaceSingleton(Arguments&&... arguments) {
        T* value = new T(std::forward<Arguments>(arguments)...);
        singletons_.Adopt(SingletonTypeOf<T>(), value);
        return *value;
    }

    template <typename T>
    T* TryGetSingleton() {
        return static_cast<T*>(singletons_.Find(SingletonTypeOf<T>()));
    }
    template <typename T>
    const T* TryGetSingleton() const {
        return static_cast<const T*>(singletons_.Find(SingletonTypeOf<T>()));
    }

    // Throws Error if there is none.
    template <typename T>
    T& GetSingleton() {
        return *static_cast<T*>(singletons_.Get(SingletonTypeOf<T>()));
    }
    template <typename T>
    const T& GetSingleton() const {
        return *static_cast<const T*>(singletons_.Get(SingletonTypeOf<T>()));
    }

private:
    friend detail::Storage& detail::StorageOf(World& world);

    template <typename T>
    static const detail::SingletonType& SingletonTypeOf() {
        return detail::kSingletonType<std::remove_const_t<T>>;
    }

    Entity SpawnWith(std::span<detail::Change> changes);
    void AddTo(Entity entity, std::span<detail::Change> changes);
    bool RemoveFrom(Entity entity, std::span<detail::Change> changes);
    void* Find(Entity entity, const detail::ComponentType* type, bool forWriting) const;
    [[noreturn]] void ThrowMissing(Entity entity, const std::type_info& type) const;

    detail::SingletonTable singletons_;
    std::unique_ptr<detail::Storage> storage_;
};

}  // namespace tickroom
