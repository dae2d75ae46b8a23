#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "GameServer/Physics/Bounds.h"
#include "GameServer/Scene/Resources/Properties.h"

namespace tickroom {

// A shape or a point on a map. Its coordinates are the pixels that Tiled draws: x goes right and y down, so a rotation
// from x toward y looks clockwise.
struct MapObject {
    enum class Shape { Point, Rectangle, Circle, Polygon, Polyline };

    Shape shape = Shape::Point;
    Vec2 centre;
    // Width and height before the rotation; for a circle, both are its diameter.
    Vec2 size;
    float rotationDegrees = 0;

    // True for a tile object. The rectangle is then its picture, and what it blocks is in TileMap::tileColliders.
    bool isTile = false;
    // Tiled's id, or 0 for the collision of tiles.
    std::uint32_t id = 0;
    std::string name;
    // What Tiled calls its class or type.
    std::string className;
    std::string layer;
    Properties properties;
    // The points of a polygon or a polyline, measured from the centre, before the rotation. An ellipse or a capsule
    // becomes a polygon, and a rectangle without width a polyline.
    std::vector<Vec2> points{};
};

// Says which parts of a game's maps are walls, zones and markers, so that the maps need no change. Each entry is the
// name or the class of a layer, a group or an object, or the class of a tile; case does not matter. A rule sets the
// properties `collides` and `trigger` on what it names, unless the map sets them there itself.
struct MapRules {
    // Every tile and shape there blocks.
    std::vector<std::string> walls;
    // Every tile and shape there is a trigger.
    std::vector<std::string> zones;
    // Nothing there gets a collider, as suits routes and areas that a script only looks up.
    std::vector<std::string> markers;
};

// A map from the Tiled editor, as ResourceManager::LoadMap reads it. PlaceMap puts it into a scene.
struct TileMap {
    std::int32_t columns = 0;
    std::int32_t rows = 0;
    Vec2 tileSize;
    Properties properties;

    // What the tiles block. Whole tiles that touch, and have the same properties, are merged into rectangles.
    std::vector<MapObject> tileColliders;
    // The objects of the object layers, in the file's order. Points are among them, and can serve as spawn points.
    std::vector<MapObject> objects;
    // What is only there to be seen, such as image layers and text, each with its place in the file.
    std::vector<std::string> ignored;
    // What is probably a mistake, such as a layer named Collision that gives no wall.
    std::vector<std::string> warnings{};
    // The box around all tile layers and objects.
    Bounds extent{};
};

}  // namespace tickroom
