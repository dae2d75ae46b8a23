#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tests/GameServer/Resources/ResourceFixture.h"

namespace tickroom::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

// As "shape centre size rotation".
inline std::vector<std::string> Describe(const std::vector<MapObject>& objects) {
    constexpr const char* kShapes[] = {"point", "box", "circle", "polygon", "line"};
    std::vector<std::string> lines;
    for (const MapObject& object : objects) {
        lines.push_back(fmt::format("{} {},{} {}x{} {}", kShapes[static_cast<int>(object.shape)], object.centre.x,
                                    object.centre.y, object.size.x, object.size.y, object.rotationDegrees));
    }
    return lines;
}

inline std::string Tiles(int columns, int rows, const std::vector<std::uint32_t>& gids, std::string_view more = "") {
    return fmt::format(R"({{"type":"tilelayer","name":"L","width":{},"height":{},"data":[{}]{}}})", columns, rows,
                       fmt::join(gids, ","), more);
}

inline std::string Object(const std::string& keys) {
    return R"({"type":"objectgroup","name":"L","objects":[{"id":7,"name":"Gate","x":32,"y":64,)" + keys + "}]}";
}

inline std::string Collides(bool value) {
    return fmt::format(R"(,"properties":[{{"name":"collides","type":"bool","value":{}}}])", value);
}

class TiledMap : public ResourceFixture {
protected:
    static constexpr const char* kDungeon = R"({"firstgid":1,"source":"dungeon.tsj"})";

    TileMap Load(const std::string& layers, const std::string& tilesets = kDungeon) {
        Write("m.tmj", "{" + grid_ + R"(,"width":4,"height":4,"tilewidth":16,"tileheight":16,"layers":[)" + layers +
                           R"(],"tilesets":[)" + tilesets + "]}");
        return LoadFile("m.tmj");
    }
    TileMap LoadFile(const std::string& name) {
        ResourceManager resources(folder_.Path());
        resources.SetMapRules(rules_);
        return *resources.LoadMap(name);
    }
    std::vector<std::string> Colliders(const std::string& layers, const std::string& tilesets = kDungeon) {
        return Describe(Load(layers, tilesets).tileColliders);
    }
    std::string Refusal(const std::string& layers, const std::string& tilesets = kDungeon) {
        return ErrorOf([&] { Load(layers, tilesets); });
    }

    std::string grid_ = R"("orientation":"orthogonal")";
    MapRules rules_;
};

}  // namespace tickroom::test
