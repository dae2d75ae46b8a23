#include "GameServer/Ecs/Detail/ChunkPool.h"

#include <algorithm>
#include <bit>

namespace tickroom::detail {

Chunk AllocateChunk(const ComponentType& type, std::uint32_t rows) {
    constexpr std::size_t kCacheLineBytes = 64;
    const std::align_val_t alignment{std::max(type.alignment, kCacheLineBytes)};
    return Chunk(static_cast<std::byte*>(::operator new(type.size* rows, alignment)), {alignment});
}

Chunk ChunkPool::Acquire() {
    if (spare_.empty()) {
        spare_.reserve(std::bit_ceil(++chunksMade_));
        return AllocateChunk(type_, kChunkRows);
    }
    Chunk chunk = std::move(spare_.back());
    spare_.pop_back();
    return chunk;
}

}  // namespace tickroom::detail
