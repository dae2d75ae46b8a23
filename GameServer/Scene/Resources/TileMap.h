#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "GameServer/Physics/Vec2.h"
#include "GameServer/Scene/Resources/Properties.h"

namespace tickroom {

// Something on a map, in Tiled's pixels: x goes right and y down, so a rotation from x toward y looks clockwise.
struct MapObject {
    enum class Shape { Point, Rectangle, Circle };

    Shape shape = Shape::Point;
    Vec2 centre;
    // Width and height before the rotation; for a circle, both are its diameter.
    Vec2 size;
    float rotationDegrees = 0;

    // A tile object: the rectangle is its picture, and what it blocks is among the map's tile colliders.
    bool isTile = false;
    // Tiled's id, or 0 for the collision of tiles.
    std::uint32_t id = 0;
    std::string name;
    // What Tiled calls its class or type.
    std::string className;
    std::string layer;
    Properties properties;
};

struct TileMap {
    std::int32_t columns = 0;
    std::int32_t rows = 0;
    Vec2 tileSize;
    Properties properties;

    // What the tiles block. Whole tiles that touch, and have the same properties, are merged into rectangles.
    std::vector<MapObject> tileColliders;
    // Those of the object layers, in the file's order. The points are the spawn points.
    std::vector<MapObject> objects;
    // What is only there to be seen, such as image layers and text, each with its place in the file.
    std::vector<std::string> ignored;
};

}  // namespace tickroom
