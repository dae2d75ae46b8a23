#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <vector>

#include "GameServer/Ecs/Detail/ComponentType.h"
#include "GameServer/Ecs/Detail/EventQueue.h"
#include "GameServer/Ecs/Detail/SingletonTable.h"
#include "GameServer/Ecs/Entity.h"
#include "ServerCore/Base/Bytes.h"

namespace tickroom {

class TypeRegistry;
class World;

namespace detail {
class Storage;
Storage& StorageOf(World& world);
SingletonTable& EventQueuesOf(World& world);
const SingletonTable& SingletonsOf(const World& world);
}  // namespace detail

// What World::Types reports about one type of component.
struct ComponentInfo {
    // The registered name, or else the C++ one.
    std::string name;
    bool isRegistered = false;
    std::size_t sizeBytes = 0;
    std::size_t entityCount = 0;
};

// Holds entities, their components, and singletons. Worlds share nothing; each is used by one thread at a time, and
// must outlive its queries, commands and schedules.
//
// A component is any type that can be moved. Its move constructor and destructor must not throw, and may reach the
// world only by queueing Commands.
//
// Spawn, Despawn, Add and Remove take effect at once and invalidate every reference to a component. They therefore
// throw Error during a query, and in a system that does not take the World: use Commands there.
class World {
public:
    // The registry, which many worlds may share, names the types that Save, Load and Hash cover.
    explicit World(std::shared_ptr<const TypeRegistry> registry = nullptr);
    ~World();
    World(const World&) = delete;
    World& operator=(const World&) = delete;

    template <typename... Components>
    Entity Spawn(Components... components) {
        std::array<void*, sizeof...(Components)> places;
        const Entity entity = SpawnWith(detail::kBundle<true, Components...>, places.data());
        detail::ConstructAt(places.data(), components...);
        return entity;
    }

    // False if the entity was not alive. If a WillDespawn observer throws, so does this, once the entity has gone.
    bool Despawn(Entity entity);

    // Replaces the components that the entity already has. Throws Error if it is not alive.
    template <typename... Components>
    void Add(Entity entity, Components... components) {
        void* places[sizeof...(Components)];
        AddTo(entity, detail::kBundle<true, Components...>, places);
        detail::ConstructAt(places, components...);
    }

    // False if the entity had none of them, or was not alive.
    template <typename... Components>
    bool Remove(Entity entity) {
        return RemoveFrom(entity, detail::kBundle<false, Components...>);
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
        RequireUnshared("add a singleton");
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

    // Sends an event to the readers that exist now. This is for code outside systems; a system takes an EventWriter.
    template <typename Event>
    void Send(Event event) {
        RequireUnshared("send an event without an EventWriter");
        using Queue = detail::EventQueue<Event>;
        if (void* queue = eventQueues_.Find(SingletonTypeOf<Queue>()))
            static_cast<Queue*>(queue)->Send(std::move(event));
    }

    // Every living entity, in the order in which queries visit them.
    std::vector<Entity> Entities() const;
    // The component types that the world has met, by name.
    std::vector<ComponentInfo> Types() const;
    // The names of an entity's components, sorted. None if it is not alive.
    std::vector<std::string> TypesOf(Entity entity) const;

    // Returns every entity under its own id, the registered components and singletons, and the ids that will be given
    // out next. Unregistered types, pending commands and unread events are left out.
    std::vector<std::byte> Save() const;
    // Loads a save into a world that has never had an entity. The world may have systems. No DidSpawn is sent. Throws
    // Error, and changes nothing, if the save is damaged, is newer than this program, or has a type that is not
    // registered.
    void Load(ConstBytes save);
    // A hash of the living entities and of what Save would write for them and the singletons. It does not depend on how
    // the world reached that state, and is the same in every build and on every platform.
    std::uint64_t Hash() const;

private:
    friend detail::Storage& detail::StorageOf(World& world);
    friend detail::SingletonTable& detail::EventQueuesOf(World& world);
    friend const detail::SingletonTable& detail::SingletonsOf(const World& world);

    template <typename T>
    static const detail::SingletonType& SingletonTypeOf() {
        return detail::kSingletonType<std::remove_const_t<T>>;
    }

    Entity SpawnWith(const detail::Bundle& bundle, void** places);
    void AddTo(Entity entity, const detail::Bundle& bundle, void** places);
    bool RemoveFrom(Entity entity, const detail::Bundle& bundle);
    void RequireUnshared(const char* action) const;
    std::string NameOf(const detail::ComponentType& type) const;
    void* Find(Entity entity, const detail::ComponentType* type, bool forWriting) const;
    [[noreturn]] void ThrowMissing(Entity entity, const std::type_info& type) const;

    std::shared_ptr<const TypeRegistry> registry_;
    // In this order, as singletons may own readers, observers and Commands.
    detail::SingletonTable eventQueues_;
    std::unique_ptr<detail::Storage> storage_;
    detail::SingletonTable singletons_;
};

}  // namespace tickroom
