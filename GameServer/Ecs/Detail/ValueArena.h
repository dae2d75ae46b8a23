#pragma once

#include <cstddef>
#include <vector>

namespace tickroom::detail {

// Memory for pending components. It never moves what it has given out, and keeps its blocks for the next frame.
class ValueArena {
public:
    void* Allocate(std::size_t size, std::size_t alignment);

    // The values must have been destroyed.
    void Reset() noexcept {
        block_ = 0;
        used_ = 0;
    }

private:
    std::vector<std::vector<std::byte>> blocks_;
    std::size_t block_ = 0;
    std::size_t used_ = 0;
};

}  // namespace tickroom::detail
