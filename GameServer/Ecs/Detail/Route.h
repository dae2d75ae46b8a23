#pragma once

#include <cstdint>
#include <vector>

#include "GameServer/Ecs/Detail/ComponentType.h"

namespace tickroom::detail {

class Archetype;
class Column;

// Where a bundle takes the entities of one archetype, or new ones, worked out the first time that it does.
struct Route {
    struct Target {
        Column* column;  // Null if the bundle has the type again further on.
        bool replaces;
    };

    const Bundle* bundle;
    Archetype* destination;
    std::uint32_t destinationIndex;
    std::vector<Column*> heirs;   // For each column of the source; null for one that is removed.
    std::vector<Target> targets;  // For each type that is added.
};

}  // namespace tickroom::detail
