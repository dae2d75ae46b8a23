#pragma once

#include <cstddef>

#include "GameServer/Ecs/Commands.h"

namespace tickroom {

// One share of a system's work. See Parts.
struct Part {
    struct Range {
        std::size_t begin;
        std::size_t end;
    };

    // This part's stretch of a list of the given length.
    Range ShareOf(std::size_t total) const { return {total * index / count, total * (index + 1) / count}; }

    std::size_t index;
    std::size_t count;
    // The part's own, with its own lane of ids. They are flushed with the system's, in the order of the parts.
    Commands& commands;
};

}  // namespace tickroom
