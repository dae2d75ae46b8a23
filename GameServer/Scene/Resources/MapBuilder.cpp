#include "GameServer/Scene/Resources/MapBuilder.h"

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "GameServer/Scene/Resources/Limits.h"
#include "GameServer/Scene/Resources/MapGeometry.h"
#include "GameServer/Scene/Resources/MapRoles.h"
#include "GameServer/Scene/Resources/TiledProperties.h"
#include "ServerCore/Base/Error.h"

namespace tickroom::detail {
namespace {

// A game that never places the map may give these properties a meaning of its own, so only PlaceMap refuses them.
bool CountsAsWall(const MapObject& object) {
    try {
        return RoleOf(object) == MapRole::Wall;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

void MapBuilder::AddObject(MapObject object, const MapLayer& layer) {
    Add(map_.objects, std::move(object), layer);
}

void MapBuilder::AddTileCollider(MapObject collider, const MapLayer& layer) {
    Add(map_.tileColliders, std::move(collider), layer);
}

void MapBuilder::Add(std::vector<MapObject>& list, MapObject object, const MapLayer& layer) {
    if (map_.objects.size() + map_.tileColliders.size() == kMaxMapObjects)
        file_.Fail(fmt::format("over the limit of {} objects and tile colliders", kMaxMapObjects));
    pointCount_ += object.points.size();
    if (pointCount_ > kMaxMapPoints)
        file_.Fail(fmt::format("its polygons and lines are over the limit of {} points", kMaxMapPoints));
    object.centre += layer.offset;
    object.layer = layer.name;
    Inherit(object.properties, layer.properties);
    ChargeCopy(object.properties, object.name.size() + object.className.size() + object.layer.size());
    Cover(BoundsOf(object));
    if (CountsAsWall(object)) ++wallCount_;
    list.push_back(std::move(object));
}

void MapBuilder::Adopt(MapObject& heir, const std::string& className, const Properties& from,
                       const std::string& owner) {
    if (heir.className.empty()) heir.className = className;
    Properties properties(owner);
    Inherit(properties, heir.properties);
    Inherit(properties, from);
    heir.properties = std::move(properties);
    ChargeCopy(heir.properties, heir.name.size() + heir.className.size() + heir.points.size() * sizeof(Vec2));
}

void MapBuilder::Cover(const Bounds& bounds) {
    map_.extent = hasExtent_ ? map_.extent.Joined(bounds) : bounds;
    hasExtent_ = true;
}

void MapBuilder::ChargeCopy(const Properties& copy, std::size_t otherBytes) {
    copiedBytes_ += otherBytes + BytesOf(copy);
    if (copiedBytes_ > kMaxMapCopiedBytes)
        file_.Fail(fmt::format("the objects' names and properties are over the limit of {} bytes", kMaxMapCopiedBytes));
}

void MapBuilder::ChargeCells(std::int64_t count, const Json& layer) {
    cellCount_ += count;
    if (cellCount_ > kMaxMapCells) layer.Fail(fmt::format("the map is over the limit of {} tiles", kMaxMapCells));
}

}  // namespace tickroom::detail
