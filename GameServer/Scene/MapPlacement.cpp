#include "GameServer/Scene/MapPlacement.h"

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "GameServer/Scene/Resources/MapGeometry.h"
#include "GameServer/Scene/Resources/MapRoles.h"
#include "GameServer/Scene/Scene.h"
#include "GameServer/Scene/SceneRegistry.h"
#include "ServerCore/Base/Error.h"

namespace tickroom {
namespace {

std::vector<Vec2> InUnits(std::vector<Vec2> points, float unitsPerPixel) {
    for (Vec2& point : points) point = point * unitsPerPixel;
    return points;
}

bool HasPoints(const MapObject& object) {
    return object.shape >= MapObject::Shape::Polygon;
}

void AddCollider(GameObject object, const MapObject& source, float unitsPerPixel) {
    const Properties& properties = source.properties;
    const detail::MapRole role = detail::RoleOf(source);
    if (role == detail::MapRole::None) return;
    const bool isTrigger = role == detail::MapRole::Zone;
    const int layerNumber = properties.Get("layer", 0);
    RequireBetween(static_cast<float>(layerNumber), 0, 31, "the property 'layer'");
    const auto layer = static_cast<std::uint8_t>(layerNumber);
    const auto mask = static_cast<std::uint32_t>(properties.Get<std::int64_t>("mask", kAllLayers));

    const Vec2 size = source.size * unitsPerPixel;
    if (source.shape == MapObject::Shape::Circle) {
        object.Add(CircleCollider{size.x / 2, {}, isTrigger, layer, mask});
    } else if (source.shape == MapObject::Shape::Rectangle) {
        object.Add(BoxCollider{size, {}, isTrigger, layer, mask});
    } else {
        const bool isClosed = source.shape == MapObject::Shape::Polygon;
        object.Add(PolygonCollider{InUnits(source.points, unitsPerPixel), isClosed, isTrigger, layer, mask});
    }
}

GameObject Place(Scene& scene, const std::shared_ptr<const MapObject>& source, float unitsPerPixel, bool usesPrefabs) {
    const Transform transform{.position = source->centre * unitsPerPixel, .rotationDegrees = source->rotationDegrees};
    return scene.Create(source->name, transform, [&](GameObject object) {
        object.SetTag(source->className);
        object.Add(MapSource{source});
        if (source->shape == MapObject::Shape::Polyline)
            object.Add(MapRoute{InUnits(detail::OutlineOf(*source), unitsPerPixel)});
        if (usesPrefabs && scene.Registry().HasPrefab(source->className))
            scene.Registry().GetPrefab(source->className)(object);
        if (!object.Get<BoxCollider>() && !object.Get<CircleCollider>() && !object.Get<PolygonCollider>())
            AddCollider(object, *source, unitsPerPixel);
    });
}

}  // namespace

void detail::SaveMapSource(const MapSource& source, SaveWriter& out) {
    const MapObject none;
    const MapObject& it = source.object ? *source.object : none;
    out.Write(static_cast<std::uint8_t>(it.shape), it.centre, it.size, it.rotationDegrees, it.isTile, it.id, it.name,
              it.className, it.layer, it.properties.Owner(), static_cast<std::uint32_t>(it.properties.All().size()));
    for (const auto& [name, value] : it.properties.All()) {
        out.Write(name, static_cast<std::uint8_t>(value.index()));
        std::visit([&](const auto& held) { out.Write(held); }, value);
    }
    if (HasPoints(it)) out.Write(it.points);
}

MapSource detail::LoadMapSource(SaveReader& in) {
    MapObject it{static_cast<MapObject::Shape>(in.Read<std::uint8_t>())};
    in.Read(it.centre, it.size, it.rotationDegrees, it.isTile, it.id, it.name, it.className, it.layer);
    it.properties = Properties(in.Read<std::string>());
    for (std::size_t count = in.ReadCount(); count > 0; --count) {
        const auto name = in.Read<std::string>();
        switch (in.Read<std::uint8_t>()) {
            case 0: it.properties.Set(name, in.Read<bool>()); break;
            case 1: it.properties.Set(name, in.Read<std::int64_t>()); break;
            case 2: it.properties.Set(name, in.Read<double>()); break;
            default: it.properties.Set(name, in.Read<std::string>());
        }
    }
    if (HasPoints(it)) in.Read(it.points);
    return {std::make_shared<MapObject>(std::move(it))};
}

void PlaceMap(Scene& scene, const std::shared_ptr<const TileMap>& map, float unitsPerPixel) {
    RequireBetween(unitsPerPixel, 1e-6F, 1e6F, "the units for each pixel");
    std::vector<GameObject> placed;
    for (const std::vector<MapObject>* list : {&map->tileColliders, &map->objects}) {
        for (const MapObject& source : *list) {
            try {
                placed.push_back(Place(scene, {map, &source}, unitsPerPixel, list == &map->objects));
            } catch (...) {
                for (const GameObject object : placed) object.Destroy();
                throw Error(fmt::format("cannot place {}: {}", source.properties.Owner(), CurrentExceptionText()));
            }
        }
    }
}

}  // namespace tickroom
