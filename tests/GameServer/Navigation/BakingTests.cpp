#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "GameServer/Scene/MapPlacement.h"
#include "GameServer/Scene/MapWalls.h"
#include "tests/GameServer/Navigation/NavFixture.h"
#include "tests/GameServer/TemporaryFolder.h"

namespace tickroom::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

using NavQueries = NavScene;

float LengthOf(const NavPath& path) {
    float length = 0;
    for (std::size_t index = 1; index < path.corners.size(); ++index)
        length += Length(path.corners[index].position - path.corners[index - 1].position);
    return length;
}

TEST_F(NavQueries, APathGoesThroughAnOpenDoorAndRoundAClosedOne) {
    Open(PartedSquare());
    const Spot from{{-500, -500}};
    const Spot to{{500, -500}};
    EXPECT_NEAR(LengthOf(scene->FindPath(from, to)), 1000, 1);
    EXPECT_FALSE(scene->WalkRay(from, to.position));

    const GameObject door = Door({0, -500}, {20, 200});
    const NavPath detour = scene->FindPath(from, to);
    EXPECT_EQ(detour.status, NavPath::Status::Complete);
    EXPECT_NEAR(LengthOf(detour), 2520, 100);
    EXPECT_EQ(detour.corners.back(), to);
    const WalkHit hit = scene->WalkRay(from, to.position).value();
    EXPECT_NEAR(hit.spot.position.x, -45, 12);
    EXPECT_NEAR(hit.normal.x, -1, 0.05);

    // Another room has doors of its own.
    EXPECT_NEAR(LengthOf(MakeScene()->FindPath(from, to)), 1000, 1);
    door.SetActive(false);
    EXPECT_NEAR(LengthOf(scene->FindPath(from, to)), 1000, 1);
}

TEST_F(NavQueries, WhatCannotBeReachedOrIsOffTheMeshSaysSo) {
    detail::NavSource source = PartedSquare();
    source.walls = {Shape::Box({}, {1, 2000})};
    Open(source);
    const NavPath path = scene->FindPath({{-500, 0}}, {{500, 0}});
    EXPECT_EQ(path.status, NavPath::Status::Partial);
    EXPECT_LT(path.corners.back().position.x, -20);
    EXPECT_EQ(scene->FindPath({{-500, 0}}, {{5000, 0}}).status, NavPath::Status::OffMesh);
    EXPECT_NEAR(scene->NearestWalkable({{5000, 0}}, 5000).value().position.x, 1000, 12);
    EXPECT_FALSE(scene->NearestWalkable({{5000, 0}}, 3000));
    EXPECT_THAT([&] { Scene(log).FindPath({}, {}); }, ThrowsMessage<Error>(HasSubstr("no navigation mesh")));
}

TEST_F(NavQueries, TheNearestSpotToOneThatIsVeryFarIsFound) {
    Open(PartedSquare());
    EXPECT_NEAR(scene->NearestWalkable({{9e6F, 0}}, 1e7F).value().position.x, 1000, 15);
    EXPECT_FALSE(scene->NearestWalkable({{9e6F, 0}}, 8e6F));
}

TEST_F(NavQueries, GroundThatCannotBeReachedFromTheGivenSpotsIsLeftOut) {
    detail::NavSource source = PartedSquare();
    source.walls.push_back(Shape::Box({500, 0}, {20, 2000}));
    source.settings.reachableFrom = {{{-500, 0}}};
    Open(source);
    EXPECT_NEAR(scene->NearestWalkable({{800, 0}}, 1000).value().position.x, 455, 15);
    source.settings.reachableFrom = {{{5000, 0}}};
    EXPECT_THAT([&] { Open(source); }, ThrowsMessage<Error>(HasSubstr("no ground at 5000, 0")));
}

TEST_F(NavQueries, TilesJoinFarFromTheOrigin) {
    for (const float far : {500'000.3F, -1'234'567.0F}) {
        Open(detail::NavSource{.area = {{far, 0}, {far + 20'000, 200}}});
        EXPECT_FALSE(scene->WalkRay({{far + 100, 100}}, {far + 19'900, 100})) << far;
    }
}

TEST_F(NavQueries, SearchesBeyondATicksNodesAreDeferred) {
    Open(PartedSquare());
    for (int tick = 0; tick < 2; ++tick) {
        int answered = 0;
        for (int request = 0; request < 1000; ++request)
            answered += scene->FindPath({{-900, 0}}, {{900, 0}}).status == NavPath::Status::Complete ? 1 : 0;
        EXPECT_GT(answered, 20);
        EXPECT_LT(answered, 250);
        Tick();
    }
}

TEST_F(NavQueries, ALevelHasGroundOnABridgeAndUnderIt) {
    GameDefinition game(PathFromUtf8(LevelFolder()));
    Open(BakeTwoStoreys(game));
    EXPECT_NEAR(scene->NearestWalkable({{1200, 900}, 20}, 100).value().height, 0, 0.1);
    EXPECT_NEAR(scene->NearestWalkable({{1200, 900}, 280}, 100).value().height, 300, 2);
    EXPECT_NEAR(scene->NearestWalkable({{700, 400}, 150}, 100).value().height, 150, 10);
    EXPECT_FALSE(scene->WalkRay({{800, 900}}, {1800, 900}));
    EXPECT_NEAR(scene->WalkRay({{0, 400}}, {1800, 400}).value().spot.height, 300, 2);

    // From under the bridge, the way up is round by the ramp.
    EXPECT_GT(LengthOf(scene->FindPath({{1200, 900}}, {{1200, 1500}, 300})), 2000);
    Door({1200, 1300}, {400, 20});
    EXPECT_EQ(scene->FindPath({{1200, 900}}, {{1200, 1500}, 300}).status, NavPath::Status::Partial);
    EXPECT_FALSE(scene->WalkRay({{1200, 900}}, {1200, 1500}));
}

TEST_F(NavQueries, AMapIsBakedAndPlacedByTheSameRules) {
    const TemporaryFolder folder;
    WriteWholeFile(folder.File("m.tmx"),
                   R"(<map orientation="orthogonal" width="10" height="10" tilewidth="20" tileheight="20">
        <objectgroup name="Things">
         <object id="1" x="100" y="0"><polygon points="0,0 10,0 10,80 0,80"/></object>
         <object id="2" type="Gate" x="100" y="80" width="10" height="40"/>
         <object id="3" x="105" y="120"><polyline points="0,0 0,80"/></object>
         <object id="4" type="Warp" x="20" y="0" width="20" height="200"/>
         <object id="5" name="Patrol" x="60" y="0"><polyline points="0,0 0,200 10,200"/></object>
         <object id="6" type="Chest" x="150" y="0" width="20" height="200"/>
        </objectgroup></map>)");
    GameDefinition game(folder.Path());
    game.Scenes().AddPrefab("Chest", [](GameObject chest) { chest.Add(CircleCollider{.radius = 1}); });
    EXPECT_THAT(detail::WarningsOf(*ResourceManager(folder.Path()).LoadMap("m.tmx"), game.Scenes()),
                ElementsAre(HasSubstr("'Gate'"), HasSubstr("object 5 'Patrol': it becomes a wall"),
                            HasSubstr("name 'Warp' among the zones")));

    game.Resources().SetMapRules({.walls = {"Gate"}, .zones = {"Warp"}, .markers = {"Patrol"}});
    mesh = game.BakeMap("m.tmx", 5, {.doors = {"Gate"}});
    EXPECT_EQ(mesh, game.BakeMap("./m.tmx", 5, {.doors = {"Gate"}}));
    EXPECT_THAT(detail::WarningsOf(*game.Resources().GetMap("m.tmx"), game.Scenes()), ElementsAre());
    Scene placed(log, {.registry = game.SharedScenes(), .navMesh = mesh});
    PlaceMap(placed, game.Resources().GetMap("m.tmx"), 5);
    EXPECT_THAT(placed.Find("Patrol").Get<MapRoute>()->points,
                ElementsAre(Vec2{300, 0}, Vec2{300, 1000}, Vec2{350, 1000}));
    EXPECT_NEAR(placed.Raycast({0, 100}, {1, 0}, 1000).value().distance, 500, 0.01);
    EXPECT_NEAR(placed.Raycast({0, 900}, {1, 0}, 1000).value().distance, 525, 0.01);

    EXPECT_EQ(placed.FindPath({{20, 100}}, {{980, 100}}).status, NavPath::Status::Partial);
    placed.FindWithTag("Gate").Get<BoxCollider>().SetEnabled(false);
    EXPECT_EQ(placed.FindPath({{20, 100}}, {{980, 100}}).status, NavPath::Status::Complete);

    Scene restored(log, {.registry = game.SharedScenes(), .navMesh = mesh});
    restored.Restore(placed.Save());
    EXPECT_EQ(restored.Hash(), placed.Hash());
    EXPECT_NEAR(restored.Raycast({0, 100}, {1, 0}, 1000).value().distance, 500, 0.01);
}

TEST(NavBaking, ALargeMeshIsKeptOnDiskAndBakedAgainIfItsFileIsDamaged) {
    const TemporaryFolder folder;
    detail::NavSource source = PartedSquare();
    source.area = {{-2500, -2500}, {2500, 2500}};
    const auto run = [&](std::size_t expectedBakes) {
        detail::NavCache cache;
        cache.KeepIn(folder.Path());
        const auto fingerprint = cache.Get(source)->Fingerprint();
        EXPECT_EQ(cache.BakeCount(), expectedBakes);
        return fingerprint;
    };
    const auto first = run(1);
    EXPECT_EQ(run(0), first);
    const std::filesystem::path file = std::filesystem::directory_iterator(folder.Path())->path();
    std::filesystem::resize_file(file, std::filesystem::file_size(file) - 1);
    EXPECT_EQ(run(1), first);
    source.walls[0].centre.x += 100;
    EXPECT_NE(run(1), first);
}

TEST(NavBaking, WhatCannotBeBakedNamesTheCause) {
    GameDefinition game(PathFromUtf8(LevelFolder()));
    const auto refuses = [&](const LevelAxes& axes, const NavSettings& settings, const char* cause) {
        EXPECT_THAT([&] { game.BakeLevel("two-storeys.obj", axes, settings); },
                    ThrowsMessage<Error>(testing::AllOf(HasSubstr("cannot bake two-storeys.obj"), HasSubstr(cause))));
    };
    refuses({LevelAxes::Engine::Godot}, {}, "check the units");
    refuses({LevelAxes::Engine::Unreal, 1}, {}, "no ground on which an agent fits");
    refuses({LevelAxes::Engine::Unreal}, {.agentRadius = 0}, "agentRadius must be");
}

}  // namespace
}  // namespace tickroom::test
