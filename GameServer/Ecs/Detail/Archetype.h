#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "GameServer/Ecs/Detail/Column.h"
#include "GameServer/Ecs/Detail/ComponentMask.h"
#include "GameServer/Ecs/Detail/Route.h"
#include "GameServer/Ecs/Entity.h"

namespace tickroom::detail {

// The entities that have exactly the same component types: a row for each entity, without gaps, and a column for each
// type. It lives as long as its world and its columns stay in place, so queries keep pointers to both.
class Archetype {
public:
    // The columns come in the order of their ids.
    Archetype(const ComponentMask& mask, std::vector<Column> columns);
    ~Archetype();
    Archetype(const Archetype&) = delete;
    Archetype& operator=(const Archetype&) = delete;

    const ComponentMask& Mask() const { return mask_; }
    std::uint32_t Size() const { return size_; }
    const Entity* Entities() const { return entities_.data(); }
    std::span<Column> Columns() { return columns_; }

    // Null when the archetype lacks the type, or `id` is kNone.
    Column* Find(ComponentId id) { return id < columnById_.size() ? columnById_[id] : nullptr; }

    // Where bundles have taken its entities.
    std::vector<Route>& Routes() { return routes_; }

    // Adds a row, whose values the caller must construct. Changes no row if it throws.
    std::uint32_t Append(Entity entity) {
        if (size_ == capacity_) Grow();
        if (IsTimeToPrefetch()) Prefetch(size_ + kPrefetchRows);
        entities_[size_] = entity;
        return size_++;
    }

    // Takes a row out, and fills the gap with the last. Each value goes to `heirRow` of heirOf(column), or is destroyed
    // if that is null. Returns the entity that is in the row now, or that was if it was the last.
    template <typename HeirOf>
    Entity Vacate(std::uint32_t row, HeirOf heirOf, std::uint32_t heirRow) noexcept {
        const std::uint32_t last = --size_;
        if (IsTimeToPrefetch()) {
            Prefetch(last - kPrefetchRows);
            Prefetch(row + kPrefetchRows);
            Prefetch(row - kPrefetchRows);
        }
        const Entity moved = entities_[row] = entities_[last];
        for (Column& column : columns_) column.Vacate(row, last, heirOf(column), heirRow);
        // Half a chunk of slack, or a size that wavers around a boundary would visit the pool at every change.
        if (capacity_ - last > kChunkRows + kChunkRows / 2) Shrink();
        return moved;
    }

private:
    static constexpr std::uint32_t kPrefetchRows = 32;

    // Moving a crowd walks every column at up to three places, which is more streams than the processor follows by
    // itself. Small archetypes are in the cache anyway, and a cache line holds several rows.
    bool IsTimeToPrefetch() const { return size_ >= 8192 && size_ % 8 == 0; }
    // Any number will do.
    void Prefetch(std::uint32_t row) const noexcept;
    void Grow();
    void Shrink() noexcept;

    std::uint32_t size_ = 0;
    std::uint32_t capacity_ = 0;
    std::vector<Entity> entities_;  // At least `capacity_` long.
    std::vector<Column> columns_;
    std::vector<Column*> columnById_;
    std::vector<Route> routes_;
    ComponentMask mask_;
};

}  // namespace tickroom::detail
