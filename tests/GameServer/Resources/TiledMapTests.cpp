#include <cstdint>
#include <filesystem>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "tests/GameServer/Resources/TiledFixture.h"

namespace tickroom::test {
namespace {

TEST_F(TiledMap, ReadsTheSample) {
    const auto map = resources_.LoadMap("cellar.tmj");
    EXPECT_EQ(map->columns, 4);
    EXPECT_EQ(map->rows, 3);
    EXPECT_EQ(map->properties.Get<std::string>("title"), "Café cellar");
    EXPECT_THAT(Describe(map->tileColliders), ElementsAre("circle 56,24 8x8 0", "box 24,16 48x32 0"));
    EXPECT_EQ(map->tileColliders.back().className, "Wall");
    ASSERT_THAT(Describe(map->objects),
                ElementsAre("point 108,40.5 0x0 0", "box 108,24.5 8x4 90", "circle 105,5.5 10x10 0"));
    EXPECT_EQ(map->objects[0].className, "Spawn");
    EXPECT_EQ(map->objects[0].properties.Get<int>("team"), 1);
    const MapObject& gate = map->objects[1];
    EXPECT_EQ(gate.className, "Door");
    EXPECT_EQ(gate.layer, "Markers");
    EXPECT_EQ(gate.properties.Get<int>("team"), 2);
    EXPECT_EQ(gate.properties.Get<double>("delay"), 1.25);
    EXPECT_EQ(gate.properties.Get<std::string>("lock.key.colour"), "red");
    EXPECT_THAT(map->ignored, ElementsAre("cellar.tmj: layer 'Backdrop': image",
                                          "cellar.tmj: layer 'Things/Markers': object 4 'Sign': text"));
}

TEST_F(TiledMap, FlipsATilesShapes) {
    const auto flipped = [&](std::uint32_t flags, std::uint32_t id) {
        return Load(Tiles(1, 1, {flags << 28 | id})).tileColliders;
    };
    EXPECT_THAT(Describe(flipped(0x1, 3)), ElementsAre("box 4,2 8x4 0"));
    EXPECT_THAT(Describe(flipped(0x8, 3)), ElementsAre("box 12,2 8x4 0"));
    EXPECT_THAT(Describe(flipped(0x4, 3)), ElementsAre("box 4,14 8x4 0"));
    EXPECT_THAT(Describe(flipped(0x2, 3)), ElementsAre("box 2,4 4x8 0"));
    // A quarter turn clockwise.
    EXPECT_THAT(Describe(flipped(0xA, 3)), ElementsAre("box 14,4 4x8 0"));
    EXPECT_EQ(flipped(0x8, 8).at(0).rotationDegrees, -30);
    EXPECT_EQ(flipped(0xA, 8).at(0).rotationDegrees, 30);
}

TEST_F(TiledMap, CollidesIsTakenFromTileAndLayer) {
    EXPECT_THAT(Colliders(Tiles(3, 1, {1, 1, 7}, Collides(true))), ElementsAre("box 16,8 32x16 0"));
    EXPECT_THAT(Colliders(Tiles(3, 1, {2, 3, 5}, Collides(false))), ElementsAre());
    EXPECT_THAT(Colliders(Tiles(3, 1, {6, 6, 2})), ElementsAre("box 16,8 32x16 0", "box 40,8 16x16 0"));
}

TEST_F(TiledMap, RefusesANearMissOfCollides) {
    for (const std::string name : {"Collides", " collides ", "collides.", "ｃｏｌｌｉｄｅｓ"}) {
        EXPECT_THAT(Refusal(Tiles(1, 1, {1}, R"(,"properties":[{"type":"bool","value":true,"name":")" + name + "\"}]")),
                    HasSubstr("spell it exactly 'collides'"));
    }
}

TEST_F(TiledMap, MergedTilesCoverEachSolidCellOnce) {
    constexpr int kSide = 12;
    std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): every run must be the same
    for (int round = 0; round < 30; ++round) {
        std::vector<std::uint32_t> gids(kSide * kSide);
        for (std::uint32_t& gid : gids) gid = random() % 4 == 0 ? 0 : random() % 4 == 0 ? 6 : 2;
        std::vector<std::uint32_t> covered(gids.size());
        for (const MapObject& box : Load(Tiles(kSide, kSide, gids)).tileColliders) {
            const Vec2 from = (box.centre - box.size / 2) / 16;
            const Vec2 to = (box.centre + box.size / 2) / 16;
            for (int row = static_cast<int>(from.y); row < static_cast<int>(to.y); ++row) {
                for (int column = static_cast<int>(from.x); column < static_cast<int>(to.x); ++column) {
                    covered.at(row * kSide + column) += box.className == "Wall" ? 2 : 6;
                }
            }
        }
        ASSERT_EQ(covered, gids);
    }
}

TEST_F(TiledMap, Base64MayBeWrappedOrUnpadded) {
    EXPECT_THAT(Colliders(R"({"type":"tilelayer","encoding":"base64","chunks":[
        {"x":0,"y":-1,"width":2,"height":1,"data":"AgAAgAAAAAA"},
        {"x":-2,"y":-1,"width":2,"height":1,"data":"\n  AgAAAA\r\n  IAAAA=\n "}]})"),
                ElementsAre("box -8,-8 48x16 0"));
}

TEST_F(TiledMap, MergesAcrossBase64Chunks) {
    EXPECT_THAT(Colliders(R"({"type":"tilelayer","encoding":"base64","compression":"","chunks":[
        {"x":0,"y":-1,"width":2,"height":1,"data":"AgAAgAAAAAA="},
        {"x":-2,"y":-1,"width":2,"height":1,"data":"AgAAAAIAAAA="}]})"),
                ElementsAre("box -8,-8 48x16 0"));
}

TEST_F(TiledMap, TallTilesStandOnTheirCell) {
    const std::string trees = R"(,{"firstgid":9,"tilewidth":16,"tileheight":48,"tilecount":1,"tileoffset":{"x":1,"y":2},
        "tiles":[{"id":3,"imagewidth":16,"imageheight":32,"objectgroup":{"objects":[{"x":4,"y":24,"width":8,"height":8}]}}]})";
    EXPECT_THAT(Colliders(Tiles(1, 1, {12}), kDungeon + trees), ElementsAre("box 9,14 8x8 0"));
}

TEST_F(TiledMap, TileObjectsTurnAboutTheirAnchor) {
    const TileMap map = Load(Object(R"("gid":3,"width":32,"height":32,"rotation":90)"));
    ASSERT_THAT(Describe(map.objects), ElementsAre("box 48,80 32x32 90"));
    EXPECT_EQ(map.objects[0].className, "Ledge");
    EXPECT_THAT(Describe(map.tileColliders), ElementsAre("box 60,72 16x8 90"));
    EXPECT_THAT(Colliders(Object(R"("gid":3)" + Collides(false))), ElementsAre());

    const TileMap centred =
        Load(Object(R"("gid":1)"), R"({"firstgid":1,"tilewidth":8,"tileheight":8,"objectalignment":"center"})");
    EXPECT_THAT(Describe(centred.objects), ElementsAre("box 32,64 8x8 0"));
}

TEST_F(TiledMap, NamesTheObjectThatItRefuses) {
    const std::pair<const char*, const char*> cases[] = {
        {R"("polygon":[{"x":1,"y":"2"}])", "polygon[0]: y: expected a number"},
        {R"("template":"gate.tj")", "gate.tj"},
        {R"("template":"dungeon.tsj")", "not a Tiled template"},
        {R"("width":-1,"height":5)", "width: expected a number from 0"},
        {R"("width":1e300,"height":5)", "width: expected a number from 0"},
        {R"("width":"4")", "expected a number, but found \"4\""},
        {R"("gid":9)", "none of the map's tilesets"},
        {R"("properties":[{"name":"hp","type":"int","value":1.5}])", "property 'hp': expected a whole number"},
        {R"("properties":[{"name":"hp","type":"tuple","value":[]}])", "'tuple' is not supported"},
    };
    for (const auto& [keys, cause] : cases) {
        EXPECT_THAT(Refusal(Object(keys)), AllOf(HasSubstr("m.tmj: layer 'L': object 7 'Gate'"), HasSubstr(cause)));
    }
}

TEST_F(TiledMap, NamesTheLayerOrFileThatItRefuses) {
    EXPECT_THAT(Refusal(Tiles(2, 1, {0, 1}), R"({"firstgid":1,"tilewidth":8,"tileheight":8,
                        "tiles":[{"id":0,"objectgroup":{"objects":[{"id":1,"gid":1}]}}]})"),
                HasSubstr("m.tmj: layer 'L': column 1, row 0: m.tmj: tileset '': tile 0: object 1: a tile is not"));
    EXPECT_THAT(Refusal(Tiles(2, 2, {1})), HasSubstr("width and height make 4"));
    EXPECT_THAT(Refusal(Tiles(100'000, 100'000, {})), HasSubstr("over the limit"));
    EXPECT_THAT(Refusal(Tiles(1, 1, {1}, R"(,"properties":[{"name":"collides","value":"yes"}])")),
                HasSubstr("layer 'L': property 'collides' is a string"));
    EXPECT_THAT(Refusal("", R"({"firstgid":1,"source":"a.tsx"})"), AllOf(HasSubstr("cannot read"), HasSubstr("a.tsx")));
    EXPECT_THAT(Refusal("", R"({"firstgid":1,"source":"../a.tsj"})"), HasSubstr("outside the resource folder"));

    grid_ = R"("orientation":"oblique")";
    EXPECT_THAT(Refusal(""), HasSubstr("'oblique' is not supported"));
    EXPECT_THAT(ErrorOf([&] { resources_.LoadMap("dungeon.tsj"); }), HasSubstr("not a Tiled map"));
}

TEST_F(TiledMap, FindsATilesetFromTheMapsFolder) {
    std::filesystem::create_directory(folder_.Path() / "maps");
    Load(Tiles(1, 1, {2}), kDungeon);
    std::string text = ReadTextFile(folder_.File("m.tmj"), 4096);
    Write("maps/m.tmj", text.insert(text.find("dungeon"), "../"));
    EXPECT_EQ(resources_.LoadMap("maps/m.tmj")->tileColliders.size(), 1U);
}

}  // namespace
}  // namespace tickroom::test
