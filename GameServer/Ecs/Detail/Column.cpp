#include "GameServer/Ecs/Detail/Column.h"

#include <algorithm>

namespace tickroom::detail {

void Column::Grow(std::uint32_t capacity, std::uint32_t used) {
    if (capacity <= capacity_) return;
    if (tracked_) versions_.resize(capacity);
    if (capacity > kChunkRows) {
        chunks_.push_back(pool_->Acquire());
    } else if (chunks_.empty()) {
        chunks_.push_back(AllocateChunk(*type_, capacity));
    } else {
        Chunk larger = AllocateChunk(*type_, capacity);
        for (std::uint32_t row = 0; row < used; ++row) {
            type_->moveConstruct(larger.get() + row * type_->size, At(row));
            Destroy(row);
        }
        chunks_.front() = std::move(larger);
    }
    capacity_ = capacity;
}

void Column::Shrink(std::uint32_t capacity) noexcept {
    for (; capacity_ > capacity; capacity_ -= kChunkRows) {
        pool_->Release(std::move(chunks_.back()));
        chunks_.pop_back();
    }
}

void Column::TrackChanges() {
    if (tracked_) return;
    versions_.assign(capacity_, newest_);
    tracked_ = true;
}

void Column::WriteVersions(std::uint32_t firstRow, std::uint32_t count, Version version) noexcept {
    std::fill_n(versions_.begin() + firstRow, count, version);
    newest_ = std::max(newest_, version);
}

}  // namespace tickroom::detail
