#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "GameServer/Physics/Spot.h"

// What the baker and the queries agree on. Recast and Detour have y up, so our height is their second coordinate.

namespace tickroom::detail {

using DetourPoint = std::array<float, 3>;

inline DetourPoint ToDetour(const Spot& spot) {
    return {spot.position.x, spot.height, spot.position.y};
}

inline Spot FromDetour(const float* point) {
    return {{point[0], point[2]}, point[1]};
}

// The flags of a polygon.
inline constexpr std::uint16_t kOpenFlag = 1;
inline constexpr std::uint16_t kClosedFlag = 2;

// Recast keeps polygons of different areas apart. It has only 63, so doorways share them, and their places tell them
// apart.
inline constexpr unsigned char kPlainArea = 63;

inline unsigned char AreaOfDoorway(std::size_t index) {
    return static_cast<unsigned char>(1 + index % (kPlainArea - 1));
}

}  // namespace tickroom::detail
