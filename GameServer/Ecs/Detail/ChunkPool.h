#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <vector>

#include "GameServer/Ecs/Detail/ComponentType.h"

namespace tickroom::detail {

// Rows in a full chunk. Even a column of floats then spans several pages, so that a loop over many chunks spends its
// time as it would over one array.
inline constexpr std::uint32_t kChunkRows = 4096;

struct ChunkDeleter {
    std::align_val_t alignment;
    void operator()(std::byte* memory) const noexcept { ::operator delete(memory, alignment); }
};

// Raw memory for consecutive values of one component type.
using Chunk = std::unique_ptr<std::byte, ChunkDeleter>;

Chunk AllocateChunk(const ComponentType& type, std::uint32_t rows);

// The full chunks of one component type that no archetype of a world is using. When a crowd of entities moves from one
// archetype to another, the memory follows it.
class ChunkPool {
public:
    explicit ChunkPool(const ComponentType& type) : type_(type) {}

    const ComponentType& Type() const { return type_; }

    Chunk Acquire();
    void Release(Chunk chunk) noexcept { spare_.push_back(std::move(chunk)); }

private:
    const ComponentType& type_;
    std::vector<Chunk> spare_;  // Has room for every chunk made, so that Release cannot fail.
    std::size_t chunksMade_ = 0;
};

}  // namespace tickroom::detail
