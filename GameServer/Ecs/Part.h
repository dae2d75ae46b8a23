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

    // The indices that this part should handle in a list of the given length. The end is excluded.
    Range ShareOf(std::size_t total) const { return {total * index / count, total * (index + 1) / count}; }

    std::size_t index;
    std::size_t count;
    // This part's own commands, with their own range of entity ids. They are flushed with the system's, in the order of
    // the parts.
    Commands& commands;
};

}  // namespace tickroom
