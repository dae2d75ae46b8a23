#include "GameServer/Ecs/Detail/Archetype.h"

#include <algorithm>

namespace tickroom::detail {

Archetype::Archetype(const ComponentMask& mask, std::vector<Column> columns)
    : columns_(std::move(columns)), columnById_(columns_.empty() ? 0 : columns_.back().Id() + 1), mask_(mask) {
    for (Column& column : columns_) columnById_[column.Id()] = &column;
}

Archetype::~Archetype() {
    for (Column& column : columns_) {
        if (!column.Type().destructor) continue;
        for (std::uint32_t row = 0; row < Size(); ++row) column.Destroy(row);
    }
}

Entity Archetype::Erase(std::uint32_t row) noexcept {
    const std::uint32_t last = Size() - 1;
    for (Column& column : columns_) {
        column.Destroy(row);
        if (row == last) continue;
        column.MoveIn(row, column, last);
        column.Destroy(last);
    }
    const Entity moved = row == last ? Entity{} : entities_[last];
    entities_[row] = moved;
    entities_.pop_back();

    // Half a chunk of slack, or a size that wavers around a boundary would visit the pool at every change.
    if (capacity_ - Size() > kChunkRows + kChunkRows / 2) {
        capacity_ -= kChunkRows;
        for (Column& column : columns_) column.Shrink(capacity_);
    }
    return moved;
}

void Archetype::Grow() {
    constexpr std::uint32_t kFirstRows = 8;
    const std::uint32_t capacity = capacity_ + std::clamp(capacity_, kFirstRows, kChunkRows);
    for (Column& column : columns_) column.Grow(capacity, Size());
    capacity_ = capacity;
}

}  // namespace tickroom::detail
