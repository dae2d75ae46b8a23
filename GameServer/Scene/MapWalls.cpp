#include "GameServer/Scene/MapWalls.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "GameServer/Scene/Resources/Json.h"
#include "GameServer/Scene/Resources/MapGeometry.h"
#include "GameServer/Scene/Resources/MapRoles.h"
#include "GameServer/Scene/SceneRegistry.h"

namespace tickroom::detail {
namespace {

// The source keeps a polygon's outline alive.
Shape ShapeInUnits(const MapObject& object, float unitsPerPixel, NavSource& source) {
    const Vec2 centre = object.centre * unitsPerPixel;
    if (object.shape == MapObject::Shape::Circle) return Shape::Circle(centre, object.size.x * unitsPerPixel / 2);
    if (object.points.empty()) return Shape::Box(centre, object.size * unitsPerPixel, object.rotationDegrees);
    std::vector<Vec2> points = OutlineOf(object);
    for (Vec2& point : points) point = point * unitsPerPixel;
    const bool isClosed = object.shape == MapObject::Shape::Polygon;
    return source.outlines
        .emplace_back(isClosed ? Outline::Polygon(std::move(points)) : Outline::Line(std::move(points)))
        ->At();
}

// What a designer has named or classed is seldom meant as a plain wall.
bool IsUnintendedWall(const MapObject& object) {
    const auto collides = object.properties.All().find(kCollides);
    if (collides != object.properties.All().end() && collides->second == Properties::Value(false))
        return object.shape != MapObject::Shape::Point && !object.isTile && object.points.empty() &&
               !object.properties.Has(kMarker) && !object.properties.Has(kTrigger);
    const bool isNamedLine = object.shape == MapObject::Shape::Polyline && !object.name.empty();
    if (object.shape == MapObject::Shape::Point || object.isTile || (object.className.empty() && !isNamedLine))
        return false;
    return !object.properties.Has(kCollides) && !object.properties.Has(kTrigger) && !SoundsSolid(object.className) &&
           !SoundsSolid(object.name) && !SoundsSolid(object.layer);
}

}  // namespace

// PlaceMap gives no prefab to a tile's collider.
bool IsPrefab(const TileMap& map, const MapObject& object, const SceneRegistry& registry) {
    const std::less<> isBefore;
    const bool isObject =
        !isBefore(&object, map.objects.data()) && isBefore(&object, map.objects.data() + map.objects.size());
    return isObject && registry.HasPrefab(object.className);
}

std::vector<std::string> WarningsOf(const TileMap& map, const SceneRegistry& registry) {
    std::map<std::string, std::vector<const MapObject*>> byName;
    for (const MapObject& object : map.objects) {
        if (!IsPrefab(map, object, registry) && IsUnintendedWall(object))
            byName[!object.className.empty() ? object.className
                   : !object.name.empty()    ? object.name
                                             : object.layer]
                .push_back(&object);
    }
    std::vector<std::string> warnings = map.warnings;
    for (const auto& [name, objects] : byName) {
        warnings.push_back(fmt::format(
            "{}: it becomes a wall{}; if it should not, name {} among the zones or markers of the game's MapRules",
            objects.front()->properties.Owner(),
            objects.size() > 1 ? fmt::format(", as do {} more", objects.size() - 1) : "", Quoted(name)));
    }
    return warnings;
}

NavSource NavSourceOfMap(const TileMap& map, const SceneRegistry& registry, float unitsPerPixel,
                         const NavSettings& settings) {
    RequireBetween(unitsPerPixel, 1e-6F, 1e6F, "the units for each pixel");
    NavSource source{.settings = settings, .area = {map.extent.min * unitsPerPixel, map.extent.max * unitsPerPixel}};
    for (const std::vector<MapObject>* list : {&map.tileColliders, &map.objects}) {
        for (const MapObject& object : *list) {
            if (IsListed(settings.doors, object.className)) {
                if (object.shape != MapObject::Shape::Point)
                    source.doorways.push_back({ShapeInUnits(object, unitsPerPixel, source)});
            } else if (!IsPrefab(map, object, registry) && RoleOf(object) == MapRole::Wall &&
                       (settings.blockedBy >> (object.properties.Get("layer", 0) & 31) & 1) != 0) {
                source.walls.push_back(ShapeInUnits(object, unitsPerPixel, source));
            }
        }
    }
    return source;
}

NavSource NavSourceOfLevel(std::vector<LevelPart> parts, const NavSettings& settings) {
    NavSource source{.settings = settings};
    std::vector<Triangle> solid;
    for (LevelPart& part : parts) {
        const auto beginsName = [&](const std::string& prefix) { return part.name.starts_with(prefix); };
        if (std::ranges::any_of(settings.doors, beginsName)) {
            const auto [area, lowest, highest] = ExtentOf(part.triangles);
            source.doorways.push_back({Shape::Box((area.min + area.max) / 2, area.max - area.min), lowest, highest});
        } else {
            solid.insert(solid.end(), part.triangles.begin(), part.triangles.end());
        }
        part.triangles = {};
    }
    source.area = ExtentOf(solid).area;
    source.level = std::make_shared<TriangleSet>(std::move(solid));
    return source;
}

}  // namespace tickroom::detail
