#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "GameServer/Scene/Resources/Json.h"
#include "GameServer/Scene/Resources/TileMap.h"
#include "GameServer/Scene/Resources/TiledCells.h"

namespace tickroom::detail {

struct Tile {
    Vec2 size;
    // These four are the same for all of a tileset. Without an anchor, the map's orientation decides.
    Vec2 drawOffset;
    std::optional<Vec2> objectAnchor;
    bool scalesToGrid = false;
    bool keepsAspect = false;

    std::string className;
    Properties properties;
    // Measured from the tile's top left.
    std::vector<MapObject> shapes;
    // Why the shapes cannot be used. Tilesets are shared, so it is an error only for a map that needs them.
    std::string problem;

    // By how much its picture grows when it is drawn into a box of that size.
    Vec2 ScaleWithin(Vec2 box) const;
};

// Scales and flips shapes of a tile as Tiled draws it. They are then measured from the tile's centre.
std::vector<MapObject> DrawnShapes(const Tile& tile, Gid gid, Vec2 scale, bool isOnHexagons);

struct Tileset {
    std::int64_t count = 0;
    // Stands for the tiles that the file does not list.
    Tile plain;
    std::map<std::int64_t, Tile> listed;
};

// Reads tilesets for one map and its templates, and each file once.
class TilesetReader {
public:
    TilesetReader(const std::filesystem::path& root, const MapRules& rules, std::vector<std::string>& ignored)
        : root_(root), rules_(rules), ignored_(ignored) {}

    // The entry is in the file `referrer`, and either is the tileset or names its file.
    std::shared_ptr<const Tileset> Read(const Json& entry, const std::string& referrer);

private:
    // A file that does not load is not read again for each tile that names it.
    struct ShapeTemplate {
        std::optional<Json> object;
        std::string problem;
    };

    // The file is the one that the tileset is in.
    std::shared_ptr<const Tileset> ReadContents(const Json& source, const std::string& fileName);
    void ReadTile(const Json& tileset, const std::string& fileName, const Json& source, Tile& tile);
    void ReadShapes(const Json& tileset, const std::string& fileName, const Json& source, Tile& tile);
    Json GetShapeTemplate(const Json& instance, const std::string& referrer);

    const std::filesystem::path& root_;
    const MapRules& rules_;
    std::vector<std::string>& ignored_;
    std::map<std::string, std::shared_ptr<const Tileset>> byFileName_;
    std::map<std::string, ShapeTemplate> templates_;
    std::size_t templateBytes_ = 0;
};

// The tilesets that the gids of one map or template refer to.
class Tilesets {
public:
    Tilesets(TilesetReader& reader, const std::string& fileName, const std::vector<Json>& entries);

    // Throws Error, at the place of the user, if no tileset has it.
    const Tile& Get(Gid gid, const Json& user) const;

private:
    std::map<std::int64_t, std::shared_ptr<const Tileset>> byFirstGid_;
};

}  // namespace tickroom::detail
