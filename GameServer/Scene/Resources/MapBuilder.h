#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "GameServer/Scene/Resources/Json.h"
#include "GameServer/Scene/Resources/TileMap.h"

namespace tickroom::detail {

// A layer together with what its groups hand down.
struct MapLayer {
    std::string name;
    // With its groups, as in "Town/Walls".
    std::string path;
    Vec2 offset;
    Properties properties;
};

// Collects a TileMap, and throws Error once it is over a limit. Every object has a copy of what it inherits, so a small
// file can ask for a great deal.
class MapBuilder {
public:
    explicit MapBuilder(const Json& file) : file_(file) {}

    TileMap& Map() { return map_; }
    // How many of the objects and tile colliders so far are walls.
    std::size_t WallCount() const { return wallCount_; }

    // These two move it by the layer's offset, and give it the layer's name and properties.
    void AddObject(MapObject object, const MapLayer& layer);
    void AddTileCollider(MapObject collider, const MapLayer& layer);
    // Gives a tile's shape or object the class and the properties that it lacks, and a new owner for its errors.
    void Adopt(MapObject& heir, const std::string& className, const Properties& from, const std::string& owner);
    void Cover(const Bounds& bounds);

    void ChargeCopy(const Properties& copy, std::size_t otherBytes);
    void ChargeCells(std::int64_t count, const Json& layer);

private:
    void Add(std::vector<MapObject>& list, MapObject object, const MapLayer& layer);

    const Json& file_;
    TileMap map_;
    bool hasExtent_ = false;
    std::size_t wallCount_ = 0;
    std::int64_t cellCount_ = 0;
    std::size_t pointCount_ = 0;
    std::size_t copiedBytes_ = 0;
};

}  // namespace tickroom::detail
