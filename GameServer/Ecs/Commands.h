#pragma once

#include <array>
#include <memory>
#include <span>
#include <utility>

#include "GameServer/Ecs/Detail/ComponentType.h"
#include "GameServer/Ecs/Entity.h"
#include "GameServer/Ecs/World.h"

namespace tickroom {

class Commands;

namespace detail {
class CommandBuffer;
class CommandFlusher;
}  // namespace detail

// What the functions of Commands return, so that more calls for the same entity can be chained. It converts to the
// Entity.
class EntityCommands {
public:
    template <typename... Components>
    EntityCommands Add(Components... components) const;

    template <typename... Components>
    EntityCommands Remove() const;

    Entity Id() const { return entity_; }
    operator Entity() const { return entity_; }

private:
    friend class Commands;
    EntityCommands(Commands& commands, Entity entity) : commands_(&commands), entity_(entity) {}

    Commands* commands_;
    Entity entity_;
};

// Structural changes that wait for a flush, and so are safe to ask for during a query. A system is given its own,
// which is flushed at the end of its layer. Each is used by one thread at a time.
//
// A flush spawns, then despawns, then adds and removes in the order asked. Commands for an entity that is not alive by
// then are dropped. However many there are for one entity, it moves in memory once.
class Commands {
public:
    explicit Commands(World& world);
    // Drops what is still pending.
    ~Commands();
    Commands(const Commands&) = delete;
    Commands& operator=(const Commands&) = delete;

    // Returns the final id at once, but the entity comes alive at the flush. The id does not depend on what any other
    // Commands is spawning.
    template <typename... Components>
    EntityCommands Spawn(Components... components) {
        const std::array<detail::Change, sizeof...(Components)> changes{detail::Adding(components)...};
        return {*this, SpawnWith(changes)};
    }

    void Despawn(Entity entity);

    // Replaces the components that the entity already has.
    template <typename... Components>
    EntityCommands Add(Entity entity, Components... components) {
        const detail::Change changes[]{detail::Adding(components)...};
        return Queue(entity, changes);
    }

    template <typename... Components>
    EntityCommands Remove(Entity entity) {
        const detail::Change changes[]{detail::Removing<Components>()...};
        return Queue(entity, changes);
    }

    // Sends the event at the flush, after the structural changes. This is how a parallel part sends one.
    template <typename Event>
    void Send(Event event) {
        Post(detail::Adding(event),
             [](World& world, void* sent) { world.Send(std::move(*static_cast<Event*>(sent))); });
    }

    // The T that this Commands is going to add to the entity, or null. It can be changed, and stays in place until the
    // flush.
    template <typename T>
    T* TryGetPending(Entity entity) {
        return static_cast<T*>(FindPending(entity, detail::ComponentTypeOf<T>()));
    }

    // Applies the waiting commands. Where World::Spawn would throw, as during a query, this throws Error and keeps the
    // commands. If one entity's changes pass a limit of the world, only those are dropped, and Error is thrown once the
    // rest are made.
    void Flush();

private:
    friend class SystemAccess;

    Entity SpawnWith(std::span<const detail::Change> changes);
    EntityCommands Queue(Entity entity, std::span<const detail::Change> changes);
    void Post(const detail::Change& event, void (*deliver)(World&, void*));
    void* FindPending(Entity entity, const detail::ComponentType* type);

    World& world_;
    std::unique_ptr<detail::CommandBuffer> buffer_;
    std::unique_ptr<detail::CommandFlusher> flusher_;  // Made by the first Flush; a schedule has its own.
};

template <typename... Components>
EntityCommands EntityCommands::Add(Components... components) const {
    return commands_->Add(entity_, std::move(components)...);
}

template <typename... Components>
EntityCommands EntityCommands::Remove() const {
    return commands_->Remove<Components...>(entity_);
}

}  // namespace tickroom
