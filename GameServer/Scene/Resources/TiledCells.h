#pragma once

#include <cstdint>
#include <vector>

#include "GameServer/Scene/Resources/Json.h"

namespace tickroom::detail {

// A global tile id as Tiled stores it, with the flips in its top bits.
struct Gid {
    std::uint32_t bits = 0;

    // Also drops the fourth flag, which only hexagonal maps use but any map may carry.
    std::uint32_t Id() const { return bits & 0x0FFF'FFFF; }
    bool FlipsX() const { return (bits & 0x8000'0000) != 0; }
    bool FlipsY() const { return (bits & 0x4000'0000) != 0; }
    bool SwapsAxes() const { return (bits & 0x2000'0000) != 0; }
    // On a hexagonal map the last two flags turn the tile instead.
    float HexagonalTurnDegrees() const { return (SwapsAxes() ? 60.0F : 0) + ((bits & 0x1000'0000) != 0 ? 120.0F : 0); }
};

// The "data" of a tile layer, or of one of its chunks, which must be `count` cells.
std::vector<std::uint32_t> ReadCells(const Json& layer, const Json& data, std::int64_t count);

}  // namespace tickroom::detail
