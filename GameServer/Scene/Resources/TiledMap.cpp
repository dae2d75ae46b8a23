#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "GameServer/Scene/Resources/Limits.h"
#include "GameServer/Scene/Resources/MapRoles.h"
#include "GameServer/Scene/Resources/Readers.h"
#include "GameServer/Scene/Resources/ResourceFolder.h"
#include "GameServer/Scene/Resources/TiledObject.h"
#include "GameServer/Scene/Resources/TiledProperties.h"
#include "GameServer/Scene/Resources/TiledTileLayer.h"
#include "GameServer/Scene/Resources/TiledXml.h"
#include "ServerCore/Base/Error.h"

namespace tickroom::detail {
namespace {

std::int32_t ReadCount(const Json& value, std::int32_t least) {
    return static_cast<std::int32_t>(value.Integer(least, kMaxMapPixels));
}

Vec2 ReadTileSize(const Json& map) {
    return {static_cast<float>(ReadCount(map["tilewidth"], 1)), static_cast<float>(ReadCount(map["tileheight"], 1))};
}

class MapReader {
public:
    MapReader(const std::filesystem::path& root, const std::string& name, const Json& file, const MapRules& rules)
        : root_(root),
          name_(name),
          file_(file),
          rules_(rules),
          builder_(file),
          grid_(file, ReadTileSize(file), ReadCount(file["height"], 0)),
          tilesetReader_(root, rules, builder_.Map().ignored),
          tilesets_(tilesetReader_, name, file.ItemsOrNone("tilesets")) {}

    TileMap Read() && {
        TileMap& map = builder_.Map();
        map.columns = ReadCount(file_["width"], 0);
        map.rows = ReadCount(file_["height"], 0);
        map.tileSize = ReadTileSize(file_);
        map.properties = ReadTiledProperties(file_);
        if (!file_.BoolOr("infinite", false)) builder_.Cover(grid_.BoundsOf({0, 0, map.columns, map.rows}));
        ReadLayers(file_, {});
        return std::move(map);
    }

private:
    struct Template {
        Json object;
        // What the object's gid refers to.
        Tilesets tilesets;
    };

    void ReadLayers(const Json& parent, const MapLayer& group) {
        for (const Json& item : parent["layers"].Items()) {
            MapLayer layer;
            layer.name = item.StringOr("name");
            layer.path = group.path.empty() ? layer.name : group.path + "/" + layer.name;
            const Json source = item.Named(fmt::format("{}: layer {}", file_.Place(), Quoted(layer.path)));
            layer.offset = group.offset + ReadOffset(source, "offsetx", "offsety");
            layer.properties = ReadTiledProperties(source);
            ApplyRules(rules_, {layer.name, source.StringOr("class")}, layer.properties);
            Inherit(layer.properties, group.properties);
            builder_.ChargeCopy(layer.properties, layer.path.size());
            ReadLayer(source, layer);
        }
    }

    void ReadLayer(const Json& source, const MapLayer& layer) {
        const std::string type = source["type"].String();
        if (type == "imagelayer") {
            builder_.Map().ignored.push_back(source.Place() + ": image");
            return;
        }
        if (ReadOffset(source, "x", "y") != Vec2{}) source.Fail("x and y must be 0; use the layer's offset");
        std::vector<std::string>& warnings = builder_.Map().warnings;
        const std::size_t wallsBefore = builder_.WallCount();
        const std::size_t warningsBefore = warnings.size();
        if (type == "tilelayer") {
            ReadTileLayer(source, layer, grid_, tilesets_, builder_);
        } else if (type == "objectgroup") {
            for (const Json& object : source["objects"].Items())
                ReadObject(NameTiledObject(object, source.Place()), layer);
        } else if (type == "group") {
            if (source.Has("layers")) ReadLayers(source, layer);
        } else {
            source.Fail(fmt::format("the type {} is not supported; use tile, object and group layers", Quoted(type)));
        }
        const bool isDecided = layer.properties.Has(kCollides) || layer.properties.Has(kTrigger);
        if (builder_.WallCount() == wallsBefore && warnings.size() == warningsBefore && !isDecided &&
            SoundsSolid(layer.name)) {
            warnings.push_back(source.Place() +
                               ": it gives no wall; if it should, name it among the walls of the game's MapRules, or "
                               "give it the bool property 'collides'");
        }
    }

    void ReadObject(const Json& own, const MapLayer& layer) {
        const Template* base = own.Has("template") ? &GetTemplate(own) : nullptr;
        TiledObject source{own};
        if (base) source.base = base->object;
        if (source.Has("text")) {
            builder_.Map().ignored.push_back(own.Place() + ": text");
        } else if (source.Has("gid")) {
            ReadTileObject(source, base && !own.Has("gid") ? base->tilesets : tilesets_, layer);
        } else {
            MapObject object = ReadTiledObject(source, grid_.ObjectProjection());
            ApplyRules(rules_, {object.className, object.name}, object.properties);
            builder_.AddObject(std::move(object), layer);
        }
    }

    const Template& GetTemplate(const Json& instance) {
        const std::string path = instance["template"].String();
        try {
            const std::string name = ResourceNameBeside(name_, path);
            if (const auto known = templates_.find(name); known != templates_.end()) return known->second;
            const Json file = ReadTiledFile(root_, name);
            if (file.StringOr("type", "template") != "template") file.Fail("this is not a Tiled template");
            const std::vector<Json> entries = file.Has("tileset") ? std::vector{file["tileset"]} : std::vector<Json>();
            return templates_.emplace(name, Template{file["object"], {tilesetReader_, name, entries}}).first->second;
        } catch (const Error& error) {
            instance.Fail(error.what());
        }
    }

    void ReadTileObject(const TiledObject& source, const Tilesets& tilesets, const MapLayer& layer) {
        const Json& place = source.own;
        const Gid gid{static_cast<std::uint32_t>(
            source.With("gid")["gid"].Integer(1, std::numeric_limits<std::uint32_t>::max()))};
        const Tile& tile = tilesets.Get(gid, place);
        if (tile.size.x == 0 || tile.size.y == 0) place.Fail("its tile has no size; repair the tileset's image");

        const Vec2 usualAnchor{grid_.ObjectProjection() ? 0.5F : 0, 1};
        MapObject object = ReadTiledObject(source, grid_.ObjectProjection(),
                                           TilePicture{tile.objectAnchor.value_or(usualAnchor), tile.size});
        object.isTile = true;
        ApplyRules(rules_, {object.className, object.name}, object.properties);
        builder_.Adopt(object, tile.className, tile.properties, place.Place());
        Inherit(object.properties, layer.properties);
        const Vec2 scale = tile.ScaleWithin(object.size);
        object.centre += Rotate(Scaled(tile.drawOffset, scale), Heading(object.rotationDegrees));

        if (FlagOf(object.properties, kCollides, true)) {
            if (!tile.problem.empty()) place.Fail(tile.problem);
            std::vector<MapObject> shapes = DrawnShapes(tile, gid, scale, false);
            if (shapes.empty() && object.properties.Has(kCollides))
                shapes.push_back(MakeRectangle({}, Scaled(tile.size, scale)));
            for (MapObject& shape : shapes) {
                Turn(shape, object.rotationDegrees);
                shape.centre = object.centre + shape.centre;
                builder_.Adopt(shape, object.className, object.properties, place.Place());
                builder_.AddTileCollider(std::move(shape), layer);
            }
        }
        builder_.AddObject(std::move(object), layer);
    }

    const std::filesystem::path& root_;
    const std::string& name_;
    const Json& file_;
    const MapRules& rules_;
    MapBuilder builder_;
    const TiledGrid grid_;
    TilesetReader tilesetReader_;
    const Tilesets tilesets_;
    std::map<std::string, Template> templates_;
};

}  // namespace

TileMap ReadTiledMap(const std::filesystem::path& root, const std::string& name, const MapRules& rules) {
    const Json file = ReadTiledFile(root, name);
    if (const std::string type = file.StringOr("type", "map"); type != "map")
        file.Fail(fmt::format("this is a {} file, not a Tiled map", Quoted(type)));
    return MapReader(root, name, file, rules).Read();
}

}  // namespace tickroom::detail
