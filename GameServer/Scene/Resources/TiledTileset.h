#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "GameServer/Scene/Resources/Json.h"
#include "GameServer/Scene/Resources/TileMap.h"
#include "GameServer/Scene/Resources/TiledCells.h"

namespace tickroom::detail {

struct Tile {
    Vec2 size;
    // These four are the same for all of a tileset.
    Vec2 drawOffset;
    Vec2 objectAnchor;
    bool scalesToGrid = false;
    bool keepsAspect = false;

    std::string className;
    Properties properties;
    // Measured from the tile's top left.
    std::vector<MapObject> shapes;
    // Why the shapes cannot be used. Tilesets are shared, so it is an error only for a map that needs them.
    std::string problem;
};

// The tile's shapes as the gid flips them, measured from the tile's centre.
std::vector<MapObject> FlippedShapes(const Tile& tile, Gid gid);

// All the tilesets of one map.
class Tilesets {
public:
    Tilesets(const std::filesystem::path& root, const std::string& mapName, const Json& map,
             std::vector<std::string>& ignored);

    // Null if no tileset has it.
    const Tile* Find(Gid gid) const;

private:
    struct Tileset {
        std::int64_t count = 0;
        // Stands for the tiles that the file does not list.
        Tile plain;
        std::map<std::int64_t, Tile> listed;
    };

    static std::shared_ptr<const Tileset> Read(const Json& source, std::vector<std::string>& ignored);

    std::map<std::int64_t, std::shared_ptr<const Tileset>> byFirstGid_;
};

}  // namespace tickroom::detail
