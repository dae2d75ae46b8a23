#include "GameServer/Scene/Resources/TiledTileset.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Scene/Resources/Limits.h"
#include "GameServer/Scene/Resources/MapRoles.h"
#include "GameServer/Scene/Resources/ResourceFolder.h"
#include "GameServer/Scene/Resources/TiledGrid.h"
#include "GameServer/Scene/Resources/TiledObject.h"
#include "GameServer/Scene/Resources/TiledProperties.h"
#include "GameServer/Scene/Resources/TiledXml.h"
#include "ServerCore/Base/Error.h"

namespace tickroom::detail {
namespace {

constexpr std::int64_t kMaxTileId = 0x0FFF'FFFF;

float ReadLength(const Json& value) {
    return static_cast<float>(value.Integer(0, kMaxMapPixels));
}

std::optional<Vec2> ReadAnchor(const Json& tileset) {
    constexpr std::array<std::pair<std::string_view, Vec2>, 9> kAnchors{{
        {"topleft", {0, 0}},
        {"top", {0.5F, 0}},
        {"topright", {1, 0}},
        {"left", {0, 0.5F}},
        {"center", {0.5F, 0.5F}},
        {"right", {1, 0.5F}},
        {"bottomleft", {0, 1}},
        {"bottom", {0.5F, 1}},
        {"bottomright", {1, 1}},
    }};
    const std::string alignment = tileset.StringOr("objectalignment", "unspecified");
    if (alignment == "unspecified") return std::nullopt;
    for (const auto& [name, anchor] : kAnchors) {
        if (name == alignment) return anchor;
    }
    tileset.Fail(fmt::format("the object alignment {} is not supported; choose another", Quoted(alignment)));
}

// On an isometric grid, shapes are saved as if on a map of one cell, which lies at the bottom of the tile.
std::optional<Affine> ShapeProjectionOf(const Json& tileset, const Tile& tile) {
    if (!tileset.Has("grid") || tileset["grid"].StringOr("orientation") != "isometric") return std::nullopt;
    const Json grid = tileset["grid"];
    const Vec2 cell{static_cast<float>(grid["width"].Integer(1, kMaxMapPixels)),
                    static_cast<float>(grid["height"].Integer(1, kMaxMapPixels))};
    Affine projection = IsometricProjection(cell, 1);
    projection.origin.y += tile.size.y - cell.y;
    return projection;
}

// Before version 1.2, Tiled saved an object whose keys are the ids.
std::vector<std::pair<std::int64_t, Json>> ItemsByTileId(const Json& tileset, std::string_view key) {
    std::vector<std::pair<std::int64_t, Json>> items;
    const auto add = [&](std::int64_t id, const Json& item) {
        items.emplace_back(id, item.Named(fmt::format("{}: tile {}", tileset.Place(), id)));
    };
    if (tileset.Has(key) && tileset[key].IsObject()) {
        for (const auto& [id, item] : tileset[key].Members())
            add(Json::Parse(id, item.Place()).Integer(0, kMaxTileId), item);
    } else {
        for (const Json& item : tileset.ItemsOrNone(key)) add(item["id"].Integer(0, kMaxTileId), item);
    }
    return items;
}

// Tiled swaps the axes first.
Vec2 Flipped(Vec2 point, Gid gid, bool swapsAxes) {
    if (swapsAxes) std::swap(point.x, point.y);
    return {gid.FlipsX() ? -point.x : point.x, gid.FlipsY() ? -point.y : point.y};
}

}  // namespace

Vec2 Tile::ScaleWithin(Vec2 box) const {
    const Vec2 scale{box.x / size.x, box.y / size.y};
    const float least = std::min(scale.x, scale.y);
    return keepsAspect && std::abs(scale.x - scale.y) > scale.x / 1000 ? Vec2{least, least} : scale;
}

std::vector<MapObject> DrawnShapes(const Tile& tile, Gid gid, Vec2 scale, bool isOnHexagons) {
    const bool swapsAxes = gid.SwapsAxes() && !isOnHexagons;
    // Each of the three is a mirror, which reverses a rotation.
    const bool isMirrored = swapsAxes != (gid.FlipsX() != gid.FlipsY());
    std::vector<MapObject> shapes = tile.shapes;
    for (MapObject& shape : shapes) {
        shape.centre -= tile.size / 2;
        Stretch(shape, scale);
        shape.centre = Flipped(shape.centre, gid, swapsAxes);
        for (Vec2& point : shape.points) point = Flipped(point, gid, swapsAxes);
        if (swapsAxes) std::swap(shape.size.x, shape.size.y);
        if (isMirrored && shape.rotationDegrees != 0) shape.rotationDegrees = -shape.rotationDegrees;
        if (isOnHexagons) Turn(shape, gid.HexagonalTurnDegrees());
    }
    return shapes;
}

std::shared_ptr<const Tileset> TilesetReader::Read(const Json& entry, const std::string& referrer) {
    if (!entry.Has("source"))
        return ReadContents(entry.Named(fmt::format("{}: tileset {}", referrer, Quoted(entry.StringOr("name")))),
                            referrer);
    const std::string source = entry["source"].String();
    try {
        const std::string name = ResourceNameBeside(referrer, source);
        if (!byFileName_.contains(name)) byFileName_.emplace(name, ReadContents(ReadTiledFile(root_, name), name));
        return byFileName_.at(name);
    } catch (const Error& error) {
        entry.Fail(error.what());
    }
}

std::shared_ptr<const Tileset> TilesetReader::ReadContents(const Json& source, const std::string& fileName) {
    if (source.StringOr("type", "tileset") != "tileset") source.Fail("this is not a Tiled tileset");
    if (source.Has("properties")) ignored_.push_back(source.Place() + ": properties of the tileset itself");

    auto tileset = std::make_shared<Tileset>();
    tileset->count = source.Has("tilecount") ? source["tilecount"].Integer(0, kMaxTileId) : kMaxTileId;
    Tile& plain = tileset->plain;
    plain.size = {ReadLength(source["tilewidth"]), ReadLength(source["tileheight"])};
    if (source.Has("tileoffset")) plain.drawOffset = ReadOffset(source["tileoffset"], "x", "y");
    plain.objectAnchor = ReadAnchor(source);
    plain.scalesToGrid = source.StringOr("tilerendersize") == "grid";
    plain.keepsAspect = source.StringOr("fillmode", "stretch") != "stretch";

    for (const auto& [id, item] : ItemsByTileId(source, "tiles")) {
        const auto [tile, isNew] = tileset->listed.emplace(id, plain);
        if (!isNew) item.Fail("the tile appears twice");
        ReadTile(source, fileName, item, tile->second);
    }
    for (const auto& [id, values] : ItemsByTileId(source, "tileproperties")) {
        Properties& properties = tileset->listed.emplace(id, plain).first->second.properties;
        properties = Properties(values.Place());
        AddTiledProperties(properties, values);
    }
    for (auto& [id, tile] : tileset->listed) ApplyRules(rules_, {tile.className}, tile.properties);
    return tileset;
}

void TilesetReader::ReadTile(const Json& tileset, const std::string& fileName, const Json& source, Tile& tile) {
    // In a collection, each tile has an image of its own, and may use just a part of it.
    for (const std::string_view key : {"imagewidth", "width"}) {
        if (source.Has(key)) tile.size.x = ReadLength(source[key]);
    }
    for (const std::string_view key : {"imageheight", "height"}) {
        if (source.Has(key)) tile.size.y = ReadLength(source[key]);
    }
    tile.className = ReadTiledClass(source);
    tile.properties = ReadTiledProperties(source);
    if (source.Has("animation")) ignored_.push_back(source.Place() + ": animation");
    try {
        if (source.Has("objectgroup")) ReadShapes(tileset, fileName, source, tile);
    } catch (const Error& error) {
        tile.problem = error.what();
    }
}

Json TilesetReader::GetShapeTemplate(const Json& instance, const std::string& referrer) {
    const auto [known, isNew] = templates_.try_emplace(ResourceNameBeside(referrer, instance["template"].String()));
    ShapeTemplate& found = known->second;
    try {
        if (isNew) found.object = ReadTiledFile(root_, known->first)["object"];
    } catch (const Error& error) {
        found.problem = error.what();
    }
    if (!found.object) instance.Fail(found.problem);
    if (templateBytes_ > kMaxMapCopiedBytes)
        instance.Fail(fmt::format("the copies of templates are over the limit of {} bytes", kMaxMapCopiedBytes));
    return *found.object;
}

void TilesetReader::ReadShapes(const Json& tileset, const std::string& fileName, const Json& source, Tile& tile) {
    const Json group = source["objectgroup"];
    const Vec2 offset = ReadOffset(group, "offsetx", "offsety");
    const std::optional<Affine> projection = ShapeProjectionOf(tileset, tile);
    for (const Json& item : group.ItemsOrNone("objects")) {
        const Json object = NameTiledObject(item, source.Place());
        TiledObject merged{object};
        if (object.Has("template")) merged.base = GetShapeTemplate(object, fileName);
        if (merged.Has("gid")) object.Fail("a tile is not supported as a collision shape; draw a shape instead");
        MapObject shape = ReadTiledObject(merged, projection);
        if (merged.base) {
            templateBytes_ += BytesOf(shape.properties) + shape.name.size() + shape.className.size() +
                              shape.points.size() * sizeof(Vec2);
        }
        if (merged.Has("text") || shape.shape == MapObject::Shape::Point) {
            ignored_.push_back(object.Place() + (merged.Has("text") ? ": text" : ": point"));
            continue;
        }
        shape.id = 0;
        shape.centre += offset;
        ApplyRules(rules_, {shape.className}, shape.properties);
        tile.shapes.push_back(std::move(shape));
    }
}

Tilesets::Tilesets(TilesetReader& reader, const std::string& fileName, const std::vector<Json>& entries) {
    for (const Json& entry : entries) {
        if (byFirstGid_.size() == kMaxMapTilesets)
            entry.Fail(fmt::format("over the limit of {} tilesets", kMaxMapTilesets));
        auto& tileset = byFirstGid_[entry["firstgid"].Integer(1, kMaxTileId)];
        if (tileset) entry.Fail("another tileset has the same firstgid");
        tileset = reader.Read(entry, fileName);
    }
}

const Tile& Tilesets::Get(Gid gid, const Json& user) const {
    if (auto after = byFirstGid_.upper_bound(gid.Id()); after != byFirstGid_.begin()) {
        const auto& [firstGid, tileset] = *--after;
        const std::int64_t id = gid.Id() - firstGid;
        // A collection that has lost tiles has ids past its count.
        if (const auto found = tileset->listed.find(id); found != tileset->listed.end()) return found->second;
        if (id < tileset->count) return tileset->plain;
    }
    user.Fail(fmt::format("tile {} is in none of the map's tilesets; erase or replace it", gid.Id()));
}

}  // namespace tickroom::detail
