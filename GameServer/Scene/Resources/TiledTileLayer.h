#pragma once

#include "GameServer/Scene/Resources/MapBuilder.h"
#include "GameServer/Scene/Resources/TiledGrid.h"
#include "GameServer/Scene/Resources/TiledTileset.h"

namespace tickroom::detail {

// Adds what the tiles of one layer block to the map's tile colliders.
void ReadTileLayer(const Json& source, const MapLayer& layer, const TiledGrid& grid, const Tilesets& tilesets,
                   MapBuilder& builder);

}  // namespace tickroom::detail
