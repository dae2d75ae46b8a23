#pragma once

#include "GameServer/Navigation/NavMesh.h"

namespace tickroom::detail {

// The side of a tile. Baking tile by tile keeps the memory small and the time in proportion to the area.
inline constexpr int kCellsInATile = 128;

// Runs Recast over a source that RequireBakeable has accepted. Tiles without ground are left out. Throws Error.
NavTiles BakeTiles(const NavSource& source);

}  // namespace tickroom::detail
