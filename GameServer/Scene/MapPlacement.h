#pragma once

#include <memory>
#include <vector>

#include "GameServer/Ecs/SaveReader.h"
#include "GameServer/Scene/GameObject.h"
#include "GameServer/Scene/Resources/TileMap.h"

namespace tickroom {

// Component: the part of a map that an object was made from. Prefabs and scripts read its properties.
struct MapSource {
    std::shared_ptr<const MapObject> object;
};

// Component: the points of a polyline, in the world's units and where they were placed. A script can patrol them.
struct MapRoute {
    std::vector<Vec2> points;
};

// Makes an object in the scene for each of the map's objects and tile colliders. Each keeps its name, and has its class
// as its tag.
//
// If a map object's class is the name of a registered prefab, that prefab assembles it. Any shape but a point then gets
// a collider unless it has one, as the MapRules and the properties `trigger`, `layer` and `mask` say. If one object
// fails, all are destroyed, and the Error names the one that failed.
void PlaceMap(Scene& scene, const std::shared_ptr<const TileMap>& map, float unitsPerPixel = 1);

namespace detail {
// Whole, since the map may have changed by the time that it is loaded.
void SaveMapSource(const MapSource& source, SaveWriter& out);
MapSource LoadMapSource(SaveReader& in);
}  // namespace detail

}  // namespace tickroom
