#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "GameServer/Physics/Bounds.h"
#include "GameServer/Scene/Resources/Properties.h"

namespace tickroom {

// Something on a map, in the pixels that Tiled draws: x goes right and y down, so a rotation from x toward y looks
// clockwise.
struct MapObject {
    enum class Shape { Point, Rectangle, Circle, Polygon, Polyline };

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
    // Of a polygon or a polyline: measured from the centre, before the rotation. An ellipse or a capsule becomes a
    // polygon, and a rectangle without width a polyline.
    std::vector<Vec2> points{};
};

// How a game reads its maps, without a change to them. Each entry is the name or the class of a layer, a group
// or an object, or the class of a tile; case does not matter. It stands for the properties `collides` and `trigger`,
// unless the layer, tile or object sets them itself.
struct MapRules {
    // Every tile and shape there blocks.
    std::vector<std::string> walls;
    // Every tile and shape there is a trigger.
    std::vector<std::string> zones;
    // Nothing there gets a collider, as suits routes and areas that a script only looks up.
    std::vector<std::string> markers;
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
    // What is probably a mistake, such as a layer named Collision that gives no wall.
    std::vector<std::string> warnings{};
    // Around the tile layers and the objects.
    Bounds extent{};
};

}  // namespace tickroom
