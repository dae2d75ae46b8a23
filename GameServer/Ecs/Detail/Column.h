#pragma once

#include <cstdint>
#include <vector>

#include "GameServer/Ecs/Detail/ChunkPool.h"
#include "GameServer/Ecs/Detail/ComponentType.h"

namespace tickroom::detail {

// The memory for one component type in one archetype, and when each row last changed. The archetype knows which rows
// hold values.
//
// The first chunk starts at a few rows and doubles until it is full, so a small archetype takes little memory and is
// still a single array. Further chunks come from the pool at full size and never move.
class Column {
public:
    Column(ComponentId id, ChunkPool& pool) : type_(&pool.Type()), id_(id), pool_(&pool) {}
    Column(Column&&) = default;

    ComponentId Id() const { return id_; }
    const ComponentType& Type() const { return *type_; }

    void* At(std::uint32_t row) const { return chunks_[row / kChunkRows].get() + row % kChunkRows * type_->size; }

    // Grows by one step to `capacity` rows, keeping the values in the first `used`. Repeating a call does nothing.
    void Grow(std::uint32_t capacity, std::uint32_t used);
    // Returns the chunks beyond `capacity`, a whole number of full chunks, to the pool.
    void Shrink(std::uint32_t capacity) noexcept;

    // Fills an empty row from a row of a column of the same type, whose value is left moved-from.
    void MoveIn(std::uint32_t row, Column& source, std::uint32_t sourceRow) noexcept {
        type_->moveConstruct(At(row), source.At(sourceRow));
        if (tracked_) MarkChanged(row, 1, source.versions_[sourceRow]);
    }

    void Destroy(std::uint32_t row) noexcept {
        if (type_->destructor) type_->destructor(At(row));
    }

    // Starts to keep a version for each row. Until a query asks for that, writing costs nothing extra.
    void TrackChanges();

    void MarkChanged(std::uint32_t firstRow, std::uint32_t count, Version version) noexcept {
        if (tracked_) WriteVersions(firstRow, count, version);
    }

    // These two need a tracked column.
    bool ChangedSince(std::uint32_t row, Version since) const { return versions_[row] > since; }
    bool MayHaveChangedSince(Version since) const { return newest_ > since; }

private:
    void WriteVersions(std::uint32_t firstRow, std::uint32_t count, Version version) noexcept;

    const ComponentType* type_;
    std::vector<Chunk> chunks_;
    bool tracked_ = false;
    ComponentId id_;
    std::uint32_t capacity_ = 0;
    ChunkPool* pool_;
    std::vector<Version> versions_;
    Version newest_ = 1;
};

}  // namespace tickroom::detail
