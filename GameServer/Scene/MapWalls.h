#pragma once

#include <string>
#include <vector>

#include "GameServer/Navigation/NavSource.h"
#include "GameServer/Scene/Resources/LevelFile.h"
#include "GameServer/Scene/Resources/TileMap.h"

// What a map or a level will block, found without running a game's code. An object whose class is a prefab is the
// game's to assemble, and so is no wall here.

namespace tickroom {
class SceneRegistry;
}

namespace tickroom::detail {

bool IsPrefab(const TileMap& map, const MapObject& object, const SceneRegistry& registry);

// The map's own warnings, and one for each class or line that becomes a wall though nothing says that it should.
std::vector<std::string> WarningsOf(const TileMap& map, const SceneRegistry& registry);

// These two throw Error.
NavSource NavSourceOfMap(const TileMap& map, const SceneRegistry& registry, float unitsPerPixel,
                         const NavSettings& settings);
NavSource NavSourceOfLevel(std::vector<LevelPart> parts, const NavSettings& settings);

}  // namespace tickroom::detail
