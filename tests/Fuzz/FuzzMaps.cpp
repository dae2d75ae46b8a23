// A resource file: a Tiled map, which is then placed and ticked, or else a clip or a table. Also a level,
// which is then baked.

#include <algorithm>
#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "GameServer/Navigation/NavCache.h"
#include "GameServer/Scene/MapPlacement.h"
#include "GameServer/Scene/MapWalls.h"
#include "ServerCore/Base/Logger.h"
#include "tests/Fuzz/FuzzTargets.h"
#include "tests/Fuzz/SampleDefinition.h"
#include "tests/GameServer/TemporaryFolder.h"
#include "tests/Support/Fixture.h"

namespace tickroom::test {
namespace {

constexpr std::string_view kTileset = R"({"type":"tileset","tilewidth":16,"tileheight":16,"tilecount":2,"tiles":[
{"id":1,"properties":[{"name":"collides","type":"bool","value":true}]}]})";

// Small, and with some of everything that the reader knows.
constexpr std::string_view kDenseMap = R"({"type":"map","orientation":"orthogonal","width":2,"height":2,"tilewidth":16,
"tileheight":16,"properties":[{"name":"a","type":"class","value":{"b":1.5,"c":{"d":"e"}}}],"tilesets":[{"firstgid":1,
"tilewidth":16,"tileheight":32,"tilecount":4,"objectalignment":"center","tileoffset":{"x":1,"y":2},"tiles":[{"id":0,
"type":"Rock","properties":[{"name":"collides","type":"bool","value":true}]},{"id":1,"objectgroup":{"objects":[{"id":1,
"x":2,"y":2,"width":8,"height":8,"ellipse":true},{"id":2,"x":0,"y":0,"width":4,"height":9,"rotation":30}]}}]},
{"firstgid":5,"source":"tiles.tsj"}],"layers":[{"type":"tilelayer","name":"a","width":2,"height":2,
"data":[1,2147483650,0,6]},{"type":"group","name":"g","offsetx":3,"layers":[{"type":"tilelayer","name":"b","width":2,
"height":1,"encoding":"base64","chunks":[{"x":-2,"y":0,"width":2,"height":1,"data":"AQAAAAIAAAA="}]},{"type":
"imagelayer","name":"i"},{"type":"objectgroup","name":"o","objects":[{"id":1,"name":"m","type":"Monster","x":5,"y":6,
"point":true},{"id":2,"gid":2,"x":9,"y":9,"width":32,"height":64,"rotation":45},{"id":3,"type":"Coin","x":1,"y":1},
{"id":4,"x":0,"y":0,"width":5,"height":7,"properties":[{"name":"trigger","type":"bool","value":true},{"name":"layer",
"type":"int","value":1},{"name":"o","type":"object","value":2}]}]}]}]})";

constexpr std::string_view kTemplate = R"(<template><tileset firstgid="1" source="tiles.tsj"/>
<object name="t" gid="2" width="8" height="8"/></template>)";

constexpr std::string_view kDenseXml = R"(<?xml version="1.0" encoding="UTF-8"?>
<map orientation="hexagonal" staggeraxis="x" staggerindex="even" hexsidelength="8" width="2" height="2" tilewidth="16"
tileheight="16" infinite="0"><properties><property name="l" type="list"><item type="float" value="1.5"/></property>
<property name="c" type="class"><properties><property name="m">text</property></properties></property></properties>
<tileset firstgid="1" tilewidth="16" tileheight="32" tilecount="4" tilerendersize="grid" fillmode="preserve-aspect-fit">
<grid orientation="isometric" width="16" height="8"/><tile id="1"><image width="9" height="9"/><objectgroup>
<object x="1" y="1"><polygon points="0,0 8,0 0,8"/></object><object width="4" height="9"><capsule/></object></objectgroup>
</tile></tileset><layer name="Walls" width="2" height="2"><data encoding="base64" compression="zlib">eJxjYmBgYGKAABYgBgAAWAAJ</data></layer>
<layer width="2" height="2"><data encoding="base64" compression="zstd">KLUv/SAQgQAAAgAAAAIAAAAAAAAABAAAAA==</data></layer><group offsetx="2">
<layer width="1" height="1"><data encoding="csv"><chunk x="-1" y="0" width="2" height="1">2,805306370</chunk></data></layer>
<objectgroup><object id="1" type="Gate" x="3" y="4" width="0" height="9"/><object template="t.tx" x="5" y="5"/>
<object x="9" y="9" rotation="30"><polyline points="0,0 5,5 9,0"/></object><object width="6" height="3"><ellipse/></object>
</objectgroup></group></map>)";

template <typename Function>
bool Accepts(Function function) {
    try {
        function();
        return true;
    } catch (const Error&) {
        return false;
    }
}

bool RunMaps(ConstBytes input) {
    static const TemporaryFolder folder;
    WriteWholeFile(folder.File("tiles.tsj"), kTileset);
    WriteWholeFile(folder.File("t.tx"), kTemplate);
    WriteWholeFile(folder.File("file.json"), AsText(input));
    ResourceManager resources(folder.Path());
    resources.SetMapRules({.walls = {"Walls"}, .zones = {"Gate"}});
    SilentLogger log;
    Scene scene(log, {.registry = SampleDefinition().SharedScenes()});
    const bool isPlaced = Accepts([&] { PlaceMap(scene, resources.LoadMap("file.json"), 5); });
    scene.Tick(std::chrono::milliseconds(20));
    return isPlaced || Accepts([&] { resources.LoadClip("file.json"); }) ||
           Accepts([&] { resources.LoadTable("file.json"); });
}

std::vector<std::string> SeedMaps() {
    const auto asset = [](const char* name) { return ReadWholeFile(PathToUtf8(SampleAssets() / name), 1 << 20); };
    return {std::string(kDenseMap), std::string(kDenseXml), asset("town.tmj"), asset("clips/slime-attack.json")};
}

// A coarse mesh keeps each input quick.
bool RunLevels(ConstBytes input) {
    static const TemporaryFolder folder;
    const std::string_view text = AsText(input);
    const std::string name = text.starts_with('{') || text.starts_with("glTF") ? "level.gltf" : "level.obj";
    WriteWholeFile(folder.File(name), text);
    return Accepts([&] {
        detail::NavSource source = detail::NavSourceOfLevel(
            detail::ReadLevel(folder.Path(), name, {LevelAxes::Engine::Unreal}), {.cellSize = 35, .doors = {"Door"}});
        source.area.max = {std::min(source.area.max.x, source.area.min.x + 6000),
                           std::min(source.area.max.y, source.area.min.y + 3000)};
        SilentLogger log;
        Scene scene(log, {.navMesh = detail::NavCache().Get(source)});
        scene.FindPath({source.area.min}, {source.area.max});
    });
}

std::vector<std::string> SeedLevels() {
    return {ReadWholeFile(FixturePath("GameServer/Navigation/fixtures/two-storeys.obj"), 1 << 20),
            ReadWholeFile(FixturePath("GameServer/Resources/fixtures/floor.gltf"), 1 << 20)};
}

}  // namespace

FuzzTarget LevelTarget() {
    return {"level", RunLevels, SeedLevels};
}

FuzzTarget MapTarget() {
    return {"map", RunMaps, SeedMaps};
}

}  // namespace tickroom::test
