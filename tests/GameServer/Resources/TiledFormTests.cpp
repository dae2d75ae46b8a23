// The forms in which Tiled saves a map: its formats, compressions, shapes, templates and orientations.

#include <fmt/format.h>

#include <cmath>
#include <cstddef>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "GameServer/Scene/Resources/MapGeometry.h"
#include "GameServer/Scene/Resources/MapRoles.h"
#include "tests/GameServer/Resources/TiledFixture.h"

namespace tickroom::test {
namespace {

using detail::MapRole;
using detail::RoleOf;

// On the map, in whole pixels.
std::string Corners(const MapObject& object) {
    std::string text;
    for (const Vec2 point : detail::OutlineOf(object))
        text += fmt::format("{}{},{}", text.empty() ? "" : " ", std::lround(point.x), std::lround(point.y));
    return text;
}

class TiledForms : public TiledMap {
protected:
    TileMap LoadXml(const std::string& layers, const std::string& attributes = "") {
        Write("m.tmx", R"(<map orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16" )" +
                           attributes + R"(><tileset firstgid="1" source="dungeon.tsj"/>)" + layers + "</map>");
        return LoadFile("m.tmx");
    }
    TileMap LoadCells(const std::string& data) {
        return LoadXml(R"(<layer name="L" width="2" height="2">)" + data + "</layer>");
    }
    MapObject Only(const std::string& keys) { return Load(Object(keys)).objects.at(0); }
};

TEST_F(TiledForms, XmlGivesWhatJsonGives) {
    const TileMap json = LoadFile("cellar.tmj");
    const TileMap xml = LoadFile("cellar.tmx");
    EXPECT_EQ(xml.properties.All(), json.properties.All());
    EXPECT_EQ(xml.ignored.size(), json.ignored.size());
    for (const auto list : {&TileMap::tileColliders, &TileMap::objects}) {
        ASSERT_EQ(Describe(xml.*list), Describe(json.*list));
        for (std::size_t index = 0; index < (xml.*list).size(); ++index) {
            EXPECT_EQ((xml.*list)[index].className, (json.*list)[index].className);
            EXPECT_EQ((xml.*list)[index].properties.All(), (json.*list)[index].properties.All());
        }
    }
}

TEST_F(TiledForms, EveryEncodingOfCellsGivesTheSame) {
    for (const char* data :
         {R"(<data encoding="csv">2,2,0,4</data>)",
          R"(<data><tile gid="2"/><tile gid="2"/><tile/><tile gid="4"/></data>)",
          R"(<data encoding="base64">AgAAAAIAAAAAAAAABAAAAA==</data>)",
          R"(<data encoding="base64" compression="zlib">eJxjYmBgYGKAABYgBgAAWAAJ</data>)",
          R"(<data encoding="base64" compression="gzip">H4sIAAAAAAACA2NiYGBgYoAAFiAGAP5nQggQAAAA</data>)",
          R"(<data encoding="base64" compression="zstd">KLUv/SAQgQAAAgAAAAIAAAAAAAAABAAAAA==</data>)",
          R"(<data encoding="csv"><chunk x="0" y="0" width="2" height="2">2,2,0,4</chunk></data>)"}) {
        EXPECT_THAT(Describe(LoadCells(data).tileColliders), ElementsAre("circle 24,24 8x8 0", "box 16,8 32x16 0"))
            << data;
    }
    EXPECT_THAT(
        LoadXml(R"(<layer width="2" height="2"><data encoding="csv"/></layer>)", R"(infinite="1")").tileColliders,
        ElementsAre());
}

TEST_F(TiledForms, DamagedXmlOrCellsNameTheirCause) {
    const std::pair<std::string, const char*> cases[] = {
        {"\n\n<data>", "m.tmx: line 3: not valid XML"},
        {R"(<data encoding="csv">2,2,0,4x</data>)", "layer 'L': data[3]: expected a whole number"},
        {R"(<data encoding="base64" compression="zlib">eJxjYmBgYGKAABYg</data>)", "damaged or cut short"},
        {R"(<data encoding="base64" compression="zlib">eJxjYBgFo2AUDHcAAAPoAAE=</data>)", "more tiles than"},
        {R"(<data encoding="base64" compression="zstd">AAAA</data>)", "do not unpack"},
        {R"(<data encoding="base64" compression="lz4">AAAA</data>)", "compression 'lz4' is not supported"},
        {"<properties><property name=\"caf\xE9\"/></properties>", "not UTF-8"},
        {R"(<grid width="1" width="2"/>)", "the attribute 'width' appears twice"},
    };
    for (const auto& [data, cause] : cases) {
        const std::string& text = data;
        EXPECT_THAT(ErrorOf([&] { LoadCells(text); }), HasSubstr(cause));
    }
    std::string deep;
    for (int depth = 0; depth < 10'000; ++depth) deep += "<group>";
    for (int depth = 0; depth < 10'000; ++depth) deep += "</group>";
    EXPECT_THAT(ErrorOf([&] { LoadXml(deep); }), HasSubstr("nested deeper"));
}

TEST_F(TiledForms, ShapesBecomePolygonsAndLines) {
    EXPECT_EQ(Corners(Only(R"("polygon":[{"x":0,"y":0},{"x":10,"y":0},{"x":0,"y":20}],"rotation":90)")),
              "32,64 32,74 12,64");
    const MapObject line = Only(R"("polyline":[{"x":0,"y":0},{"x":10,"y":0},{"x":10,"y":0},{"x":0,"y":20}])");
    EXPECT_EQ(line.shape, MapObject::Shape::Polyline);
    EXPECT_EQ(Corners(line), "32,64 42,64 32,84");
    EXPECT_EQ(Corners(Only(R"("width":0,"height":48)")), "32,64 32,112");
    EXPECT_THAT(
        Describe({Only(R"("ellipse":true,"width":40,"height":20)"), Only(R"("capsule":true,"width":20,"height":60)"),
                  Only(R"("capsule":true,"width":20,"height":20)"), Only(R"("polygon":[{"x":1,"y":1}])")}),
        ElementsAre("polygon 52,74 40x20 0", "polygon 42,94 20x60 0", "circle 42,74 20x20 0", "point 33,65 0x0 0"));
}

TEST_F(TiledForms, ATilesPolygonIsFlippedAndStretchedWithIt) {
    EXPECT_EQ(Corners(Load(Tiles(2, 1, {0, 5})).tileColliders.at(0)), "16,0 32,16 16,16");
    EXPECT_EQ(Corners(Load(Tiles(1, 1, {0x8000'0005})).tileColliders.at(0)), "16,0 0,16 16,16");
    EXPECT_EQ(Corners(Load(Tiles(1, 1, {0x2000'0005})).tileColliders.at(0)), "0,0 16,16 16,0");
    EXPECT_EQ(Corners(Load(Object(R"("gid":5,"width":32,"height":16)")).tileColliders.at(0)), "32,48 64,64 32,64");
    EXPECT_THAT(Colliders(Object(R"("gid":4,"width":16,"height":32)")), ElementsAre("polygon 40,48 8x16 0"));
    EXPECT_THAT(Colliders(Tiles(1, 1, {1}), R"({"firstgid":1,"tilewidth":64,"tileheight":64,"tilerendersize":"grid",
                          "tiles":[{"id":0,"objectgroup":{"objects":[{"x":0,"y":32,"width":32,"height":32}]}}]})"),
                ElementsAre("box 4,12 8x8 0"));
}

TEST_F(TiledForms, AnInstanceTakesFromItsTemplateWhatItLacks) {
    std::filesystem::create_directory(folder_.Path() / "kit");
    Write("kit/rock.tx", R"(<template><tileset firstgid="11" source="../dungeon.tsx"/>
        <object name="Rock" type="Prop" gid="14" width="32" height="32">
        <properties><property name="a" value="x"/><property name="b" value="y"/></properties></object></template>)");
    Write("kit/fence.tj", R"({"type":"template","object":{"polyline":[{"x":0,"y":0},{"x":8,"y":0}],"rotation":90}})");

    const TileMap map = Load(Object(R"("template":"kit/rock.tx","properties":[{"name":"b","value":"own"}])"));
    EXPECT_THAT(Describe(map.tileColliders), ElementsAre("circle 48,48 16x16 0"));
    EXPECT_EQ(map.objects.at(0).name + map.objects[0].className, "GateProp");
    EXPECT_EQ(map.objects[0].properties.Get<std::string>("a") + map.objects[0].properties.Get<std::string>("b"),
              "xown");
    EXPECT_THAT(Colliders(Object(R"("template":"kit/rock.tx","gid":2)")), ElementsAre("box 48,48 32x32 0"));
    EXPECT_EQ(
        Corners(LoadXml(R"(<objectgroup><object template="kit/fence.tj" x="1" y="2"/></objectgroup>)").objects.at(0)),
        "1,2 1,10");
}

TEST_F(TiledForms, ATilesShapeMayBeATemplateAndAnObjectMayBeFlippedDiagonally) {
    std::filesystem::create_directory(folder_.Path() / "kit");
    Write("kit/ledge.tx", R"(<template><object width="16" height="4"/></template>)");
    Write("kit/set.tsx", R"(<tileset tilewidth="16" tileheight="16" tilecount="2">
        <tile id="0"><objectgroup><object template="ledge.tx" x="0" y="12"/></objectgroup></tile>
        <tile id="1"><objectgroup><object template="gone.tx" x="0" y="0"/></objectgroup></tile></tileset>)");
    const std::string tileset = R"({"firstgid":1,"source":"kit/set.tsx"})";
    EXPECT_THAT(Colliders(Tiles(1, 1, {1}), tileset), ElementsAre("box 8,14 16x4 0"));
    EXPECT_THAT(Colliders(Object(R"("gid":536870913)"), tileset), ElementsAre("box 46,56 4x16 0"));
    EXPECT_THAT(Refusal(Tiles(1, 1, {2}), tileset), AllOf(HasSubstr("tile 1"), HasSubstr("gone.tx")));
}

TEST_F(TiledForms, OnlyARuleTakesARectanglesWallAway) {
    const std::string box = R"("width":8,"height":8)";
    const auto roleOf = [&](const std::string& keys) { return detail::RoleOf(Only(keys)); };
    EXPECT_EQ(roleOf(box + Collides(false)), detail::MapRole::Wall);
    EXPECT_EQ(roleOf(box + R"(,"properties":[{"name":"collides","type":"int","value":3}])"), detail::MapRole::Wall);
    EXPECT_EQ(roleOf(R"("polyline":[{"x":0,"y":0},{"x":8,"y":0}])" + Collides(false)), detail::MapRole::None);
    rules_.markers = {"L"};
    EXPECT_EQ(roleOf(box), detail::MapRole::None);
    EXPECT_EQ(roleOf(box + Collides(true)), detail::MapRole::Wall);
}

TEST_F(TiledForms, AnIsometricMapIsWhereTiledDrawsIt) {
    grid_ = R"("orientation":"isometric")";
    EXPECT_EQ(Corners(Load(Tiles(2, 1, {2, 2})).tileColliders.at(0)), "32,0 48,16 40,24 24,8");
    EXPECT_THAT(Colliders(Tiles(2, 1, {0, 4})), ElementsAre("circle 40,16 8x8 0"));
    EXPECT_EQ(Corners(Only(R"("width":16,"height":16)")), "16,48 24,56 16,64 8,56");
    // A picture stands on the middle of its bottom edge.
    EXPECT_THAT(Describe({Only(R"("gid":1)")}), ElementsAre("box 16,40 16x16 0"));
    const TileMap tall = Load(Tiles(1, 1, {1}), R"({"firstgid":1,"tilewidth":16,"tileheight":32,
        "grid":{"orientation":"isometric","width":16,"height":16},
        "tiles":[{"id":0,"objectgroup":{"objects":[{"x":0,"y":0,"width":16,"height":16}]}}]})");
    EXPECT_EQ(Corners(tall.tileColliders.at(0)), "32,0 40,8 32,16 24,8");
}

TEST_F(TiledForms, StaggeredAndHexagonalCellsAreDiamondsAndHexagons) {
    grid_ = R"("orientation":"staggered","staggeraxis":"y","staggerindex":"odd")";
    EXPECT_THAT(Colliders(Tiles(1, 2, {2, 2})), ElementsAre("polygon 8,8 16x16 0", "polygon 16,16 16x16 0"));
    grid_ = R"("orientation":"hexagonal","staggeraxis":"x","staggerindex":"even","hexsidelength":8)";
    const TileMap map = Load(Tiles(2, 1, {2, 2}));
    EXPECT_EQ(Corners(map.tileColliders.at(0)), "0,16 4,8 12,8 16,16 12,24 4,24");
    EXPECT_EQ(map.tileColliders.at(1).centre, (Vec2{20, 8}));
    EXPECT_EQ(Load(Tiles(1, 1, {0x3000'0003})).tileColliders.at(0).rotationDegrees, 180);
}

TEST_F(TiledForms, OldFormsOfPropertiesAndListsAreRead) {
    const std::string oldTileset = R"({"firstgid":1,"tilewidth":16,"tileheight":16,"tiles":{"0":{"type":"Rock"}},
                                       "tileproperties":{"0":{"collides":"true"}}})";
    EXPECT_EQ(Load(Tiles(1, 1, {1}), oldTileset).tileColliders.at(0).className, "Rock");
    EXPECT_EQ(Only(R"("properties":{"hp":3})").properties.Get<int>("hp"), 3);
    const TileMap map = LoadXml(R"(<properties><property name="loot" type="list"><item type="int" value="4"/>
        <item type="list"><item>two
lines</item></item></property></properties>)");
    EXPECT_EQ(map.properties.Get<int>("loot.0"), 4);
    EXPECT_EQ(map.properties.Get<std::string>("loot.1.0"), "two\nlines");
}

TEST_F(TiledForms, RulesSayWhatIsAWallOrAZone) {
    const std::string layers = R"({"type":"tilelayer","name":"Collision","width":2,"height":1,"data":[1,7]},
        {"type":"objectgroup","name":"Things","objects":[{"type":"Warp","x":0,"y":0,"width":4,"height":4},
            {"name":"Patrol","x":0,"y":0,"width":4,"height":0},{"x":0,"y":0,"width":4,"height":4}]})";
    const TileMap plain = Load(layers);
    EXPECT_THAT(plain.tileColliders, ElementsAre());
    EXPECT_THAT(plain.warnings, ElementsAre(HasSubstr("m.tmj: layer 'Collision': it gives no wall")));
    EXPECT_EQ(RoleOf(plain.objects.at(0)), MapRole::Wall);

    rules_ = {.walls = {"collision"}, .zones = {"Warp"}, .markers = {"Patrol"}};
    const TileMap ruled = Load(layers);
    // The second tile says that it does not collide.
    EXPECT_THAT(Describe(ruled.tileColliders), ElementsAre("box 8,8 16x16 0"));
    EXPECT_THAT(ruled.warnings, ElementsAre());
    EXPECT_EQ((std::vector{RoleOf(ruled.objects.at(0)), RoleOf(ruled.objects.at(1)), RoleOf(ruled.objects.at(2))}),
              (std::vector{MapRole::Zone, MapRole::None, MapRole::Wall}));
}

}  // namespace
}  // namespace tickroom::test
