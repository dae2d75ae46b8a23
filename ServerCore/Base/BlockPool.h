#pragma once

#include <cstddef>

namespace tickroom {

namespace detail {
class BlockShelves;
}

// Recycles the small, short-lived blocks that cross threads: jobs and send buffers.
//
// While a BlockPool lives, the thread that made it allocates from it without locks; other threads get plain heap
// blocks. Any thread may free any block, also after its pool has gone.
class BlockPool {
public:
    static constexpr std::size_t kAlignment = 16;
    // Larger blocks always come from the heap.
    static constexpr std::size_t kMaxPooledBytes = 16 * 1024 - kAlignment;
    // Free blocks of one size beyond this go back to the heap.
    static constexpr std::size_t kMaxSpareBytesPerSize = 1024 * 1024;

    BlockPool();
    ~BlockPool();
    BlockPool(const BlockPool&) = delete;
    BlockPool& operator=(const BlockPool&) = delete;

    static void* Allocate(std::size_t sizeBytes);
    // For a block that is soon freed. Small ones are cut from a page one after another, which lets another core fetch
    // them ahead; each keeps its whole page in use.
    static void* AllocateBrief(std::size_t sizeBytes);
    static void Free(void* block) noexcept;

private:
    detail::BlockShelves* shelves_;  // frees itself once this pool and all of its blocks have gone
    detail::BlockShelves* outer_;
};

}  // namespace tickroom
