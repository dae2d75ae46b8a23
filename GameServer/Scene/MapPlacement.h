#pragma once

#include <memory>
#include <vector>

#include "GameServer/Ecs/SaveReader.h"
#include "GameServer/Scene/GameObject.h"
#include "GameServer/Scene/Resources/TileMap.h"

namespace tickroom {

// Component: what an object was made from. Prefabs and scripts read its properties.
struct MapSource {
    std::shared_ptr<const MapObject> object;
};

// Component: the points of a polyline, in the world's units and where they were placed. A script can patrol them.
struct MapRoute {
    std::vector<Vec2> points;
};

// Makes a game object of each of the map's objects and tile colliders, with its name, and its class as the tag.
//
// An object's class that is a registered prefab assembles it. Any shape but a point then gets a collider unless it
// has one, as the MapRules and the properties `trigger`, `layer` and `mask` say. If one object fails, none is left and
// Error names it.
void PlaceMap(Scene& scene, const std::shared_ptr<const TileMap>& map, float unitsPerPixel = 1);

namespace detail {
// Whole, since the map may have changed by the time that it is loaded.
void SaveMapSource(const MapSource& source, SaveWriter& out);
MapSource LoadMapSource(SaveReader& in);
}  // namespace detail

}  // namespace tickroom
