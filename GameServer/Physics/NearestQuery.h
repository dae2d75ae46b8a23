#pragma once

#include <cstdint>
#include <optional>

#include "GameServer/Physics/Body.h"

namespace tickroom::detail {

// Asks for the solid collider that is nearest to a point by its centre, among those within range and in sight.
struct NearestQuery {
    Vec2 from;
    float range = 0;
    std::uint32_t layers = 0;
    // A collider is out of sight if one in these layers lies on the line to its centre.
    std::uint32_t hidingLayers = 0;
    BodyId ignored;

    // The answer.
    std::optional<std::uint64_t> userData;
};

}  // namespace tickroom::detail
