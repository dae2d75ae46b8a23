#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "GameServer/Ecs/Detail/Column.h"
#include "GameServer/Ecs/Detail/ComponentMask.h"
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
    std::uint32_t Size() const { return static_cast<std::uint32_t>(entities_.size()); }
    const Entity* Entities() const { return entities_.data(); }
    std::span<Column> Columns() { return columns_; }

    // Null when the archetype lacks the type, or `id` is kNone.
    Column* Find(ComponentId id) { return id < columnById_.size() ? columnById_[id] : nullptr; }

    // Adds a row, whose values the caller must construct. Changes no row if it throws.
    std::uint32_t Append(Entity entity) {
        if (Size() == capacity_) Grow();
        entities_.push_back(entity);
        return Size() - 1;
    }

    // Destroys a row's values and fills the gap with the last row. Returns the entity that moved, if one did.
    Entity Erase(std::uint32_t row) noexcept;

private:
    void Grow();

    std::vector<Entity> entities_;
    std::vector<Column> columns_;
    std::vector<Column*> columnById_;
    std::uint32_t capacity_ = 0;
    ComponentMask mask_;
};

}  // namespace tickroom::detail
