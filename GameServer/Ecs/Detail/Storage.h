#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "GameServer/Ecs/Detail/Archetype.h"
#include "GameServer/Ecs/Detail/EntityTable.h"
#include "GameServer/Ecs/Detail/FlatIndex.h"

namespace tickroom::detail {

// A world's entities and components, without their C++ types. It belongs to whichever thread is running the world.
class Storage {
public:
    EntityTable& Entities() { return entities_; }
    std::size_t EntityCount() const { return entityCount_; }

    // Null unless the entity is alive.
    const EntityRecord* FindAlive(Entity entity) {
        const EntityRecord* record = entities_.Find(entity);
        return record && record->archetype != kNone ? record : nullptr;
    }

    // Archetypes are numbered as they appear and are never removed. Queries visit them in that order.
    std::size_t ArchetypeCount() const { return archetypes_.size(); }
    Archetype& ArchetypeAt(std::size_t index) { return *archetypes_[index]; }

    // kNone for a type that this world has not met.
    ComponentId FindType(const ComponentType* type) const { return typeIndex_.Find(type); }
    ComponentId RegisterType(const ComponentType* type);

    // Makes all the changes with at most one move of the entity; of several to one type, the last counts. An entity
    // that is only claimed comes alive. If it throws, the entity is as it was.
    void Apply(Entity entity, std::span<Change> changes);

    // Ends an entity that is alive or only claimed.
    void Despawn(Entity entity) noexcept;

    void TrackChanges(ComponentId id);

    // The version that a write gets now.
    Version Now() const { return clock_.load(std::memory_order_relaxed); }
    // Returns a version that no earlier write exceeds and every later one does.
    Version AdvanceClock() { return clock_.fetch_add(1, std::memory_order_relaxed); }

    // While locked, somebody relies on rows staying where they are. Returns false if it was locked already, and then
    // writes nothing, so that any number of threads can iterate under one outer lock.
    bool TryLock() noexcept { return locked_ ? false : (locked_ = true); }
    void Unlock() noexcept { locked_ = false; }

    // `action` completes "cannot ...".
    void RequireUnlocked(const char* action) const {
        if (locked_) ThrowLocked(action);
    }

private:
    struct TypeEntry {
        std::unique_ptr<ChunkPool> pool;
        bool tracked = false;
    };

    [[noreturn]] static void ThrowLocked(const char* action);

    void ApplyToMask(ComponentMask& mask, std::span<Change> changes);
    std::uint32_t AddArchetype(const ComponentMask& mask);
    void Move(Entity entity, EntityRecord& record, std::uint32_t destination);
    void EraseRow(const EntityRecord& record) noexcept;

    EntityTable entities_;
    std::vector<TypeEntry> types_;
    FlatIndex<const ComponentType*> typeIndex_;
    std::vector<std::unique_ptr<Archetype>> archetypes_;
    FlatIndex<ComponentMask> archetypeIndex_;
    std::size_t entityCount_ = 0;
    // Atomic because readers advance it, and readers of a type need not exclude each other.
    std::atomic<Version> clock_ = 1;
    bool locked_ = false;
};

// Keeps a storage locked for a scope. Scopes nest.
class StorageLock {
public:
    explicit StorageLock(Storage& storage) : storage_(storage), outermost_(storage.TryLock()) {}
    ~StorageLock() {
        if (outermost_) storage_.Unlock();
    }
    StorageLock(const StorageLock&) = delete;
    StorageLock& operator=(const StorageLock&) = delete;

private:
    Storage& storage_;
    bool outermost_;
};

}  // namespace tickroom::detail
