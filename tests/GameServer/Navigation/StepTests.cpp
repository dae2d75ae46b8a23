// Characters on a level and with a step function of their own, as a client at 150 ms of delay sees them.

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <ios>
#include <memory>
#include <string>
#include <utility>

#include "GameServer/Game/Combat.h"
#include "GameServer/Game/Dash.h"
#include "GameServer/Game/Hero.h"
#include "GameServer/Room/Replay.h"
#include "ServerCore/Job/JobSystem.h"
#include "Tools/Client/Client.h"
#include "tests/GameServer/Navigation/NavFixture.h"
#include "tests/GameServer/Play/DelayedTransport.h"
#include "tests/GameServer/Play/PlayFixture.h"

namespace tickroom::test {
namespace {

using sample::DashInput;
using sample::DashState;

// A jump, whose state borrows the fields of the dash's.
void Hop(Stride& stride, const DashInput& input, DashState& state) {
    const auto lift = [&] { return static_cast<float>(3 * state.steps_left() * (10 - state.steps_left())); };
    stride.spot.height -= lift();
    if (input.dash() && state.steps_left() == 0) state.set_steps_left(10);
    stride.Walk();
    if (state.steps_left() > 0) state.set_steps_left(state.steps_left() - 1);
    stride.spot.height += lift();
}

void Trip(Stride& stride, const DashInput& input, DashState& state) {
    stride.Walk();
    state.set_steps_left(state.steps_left() + 1);
    if (input.dash()) throw Error("tripped");
}

class Steps : public PlayTest {
protected:
    Steps() {
        config.record = true;
        config.ticksPerHash = 5;
    }

    void TearDown() override {
        client.reset();
        PlayTest::TearDown();
    }

    RoomType Storeys() {
        config.assetsDir = LevelFolder();
        RoomType type = Yard();
        type.navMesh = BakeTwoStoreys(Define());
        return type;
    }

    void Play(const std::string& roomType, const StepFunction& step = {}) {
        client = std::make_unique<Client>(std::make_unique<DelayedTransport>(server->GetNetwork(), 150ms));
        if (!step.Name().empty()) {
            client->Predict(step, [this] {
                DashInput input;
                input.set_dash(std::exchange(isPressed, false));
                return input;
            });
        }
        client->callbacks.onSnapshot = [this] {
            worstCorrection = std::max(worstCorrection, client->LastCorrection());
        };
        client->Connect({{"127.0.0.1", server->Address().Port()}});
        client->Join({roomType});
        Frames(100);
    }

    void Frames(
        int count, const std::function<void()>& look = [] {}) {
        for (; count > 0; --count) {
            clock.Advance(10ms);
            client->Poll();
            look();
            Settle();
        }
    }

    // It also checks that the height moves as evenly as the position.
    void Walk(Vec2 move, int frames) {
        client->Steer(move, 0);
        float last = Shown().height;
        Frames(frames, [&] {
            ASSERT_NEAR(Shown().height, last, 6);
            last = Shown().height;
        });
    }

    Placement Shown() const { return client->PlacementOf(*client->GetWorld().Find(client->GetWorld().Own().thing)); }
    GameObject Own() { return scenes.at(client->Room().value().id)->Find(client->Name()); }

    std::string Replay() {
        client.reset();
        server->Stop();
        const std::filesystem::path files = PathFromUtf8(config.dataDir) / "replays";
        std::ifstream file(std::filesystem::directory_iterator(files)->path(), std::ios::binary);
        JobSystem jobs(env, {.workers = 0});
        return PlayReplay(file, server->Game(), jobs).ToText();
    }

    std::unique_ptr<Client> client;
    bool isPressed = false;
    float worstCorrection = 0;
};

TEST_F(Steps, AWalkOverTwoStoreysIsPredictedAndReplayedExactly) {
    RoomType type = Storeys();
    type.onJoin = [join = type.onJoin](const RoomContext& room, const PlayerInfo& player) {
        const GameObject avatar = join(room, player);
        room.scene.Create("Dog", {0, -300}).Add(NavAgent{.speed = 600, .stopDistance = 100})->Follow(avatar.Id());
        return avatar;
    };
    StartWith(type);
    Play("yard");
    Walk({0, 1}, 80);
    // Up the ramp, and on to the bridge's far edge, which stops it.
    Walk({1, 0}, 320);
    EXPECT_NEAR(Shown().position.x, 1355, 20);
    EXPECT_NEAR(Shown().height, 300, 2);
    // Sliding along that edge.
    Walk({0.6F, 0.8F}, 150);
    EXPECT_NEAR(Shown().position.y, 1000, 30);
    Walk({}, 100);
    EXPECT_NEAR(Own().GetScene().Find("Dog").WorldTransform().height, 300, 2);

    // Back down, round the ramp's foot, and under the bridge.
    Walk({0, -1}, 120);
    Walk({-1, 0}, 250);
    Walk({0, 1}, 100);
    Walk({1, 0}, 220);
    Walk({}, 50);
    EXPECT_NEAR(Shown().position.x, 1200, 50);
    EXPECT_NEAR(Shown().height, 0, 0.1);
    EXPECT_EQ(Shown().position, Own().Position());
    EXPECT_EQ(worstCorrection, 0);
    EXPECT_THAT(Replay(), testing::ContainsRegex("all .. hashes match"));
}

TEST_F(Steps, ACharacterThatIsPutOffTheGroundGoesToTheNearest) {
    StartWith(Storeys());
    Play("yard");
    Own().SetPosition({2500, 0});
    Walk({}, 50);
    EXPECT_NEAR(Own().Position().x, 1940, 30);
    Walk({-1, 0}, 50);
    EXPECT_LT(Shown().position.x, 1750);
}

TEST_F(Steps, OneThatIsPutAtTheRimOfAnUpperStoreyStaysOnIt) {
    StartWith(Storeys());
    Play("yard");
    *Own().Get<Transform>() = {.position = {1390, 800}, .height = 300};
    Frames(50);
    EXPECT_NEAR(Own().WorldTransform().height, 300, 2);
}

TEST_F(Steps, MoreWallsThanAClientMayHaveWaitingReachItInParts) {
    RoomType type = Yard();
    type.onCreate = [](const RoomContext& room) {
        PolygonCollider coast{.isClosed = false};
        for (int point = 0; point < 60'000; ++point)
            coast.points.push_back({static_cast<float>(point) * 100 - 5'999'000, point % 2 == 0 ? -300.0F : -310.0F});
        room.scene.Create("Coast").Add(coast);
    };
    StartWith(type);
    Play("yard");
    Walk({0, -1}, 100);
    EXPECT_GT(Shown().position.y, -300);
    EXPECT_LT(Shown().position.y, -250);
    EXPECT_EQ(worstCorrection, 0);
}

TEST_F(Steps, TheSamplesDashNeedsNoCorrectionAndKeepsItsCooldown) {
    sample::AddSampleGame(Define());
    Start();
    Play("town", StepFunction(sample::WalkOrDash));
    const Vec2 start = Shown().position;
    // No wall lies that near to the left of any spawn point.
    client->Steer({}, 180);
    isPressed = true;
    Frames(30);
    EXPECT_NEAR(Length(Shown().position - start), 350, 1);
    EXPECT_GT(client->PredictedState().Get<DashState>().cooldown_steps(), 20U);
    isPressed = true;
    Frames(30);
    EXPECT_NEAR(Length(Shown().position - start), 350, 1);

    // Into walls and along them too.
    for (int turn = 0; turn < 8; ++turn) {
        client->Steer(Heading(-100.0F * static_cast<float>(turn)), 0);
        Frames(80, [&] { isPressed = true; });
    }
    EXPECT_EQ(worstCorrection, 0);
    EXPECT_THAT(Replay(), testing::ContainsRegex("all .. hashes match"));
}

TEST_F(Steps, AClientWithoutTheFunctionPredictsWalking) {
    sample::AddSampleGame(Define());
    Start();
    Play("town");
    const Vec2 start = Shown().position;
    Walk({1, 0}, 8);
    EXPECT_GT(Shown().position.x, start.x);
    Walk({1, 0}, 50);
    EXPECT_EQ(worstCorrection, 0);
}

TEST_F(Steps, AJumpRisesAtOnceAndInEveryFrame) {
    RoomType type = Yard();
    type.step = StepFunction(Hop);
    StartWith(type);
    Play("yard", type.step);
    isPressed = true;
    Frames(6);
    float last = 0;
    Frames(18, [&] {
        ASSERT_GT(Shown().height, last);
        last = Shown().height;
    });
    Frames(60);
    EXPECT_EQ(Shown().height, 0);
    EXPECT_EQ(worstCorrection, 0);

    // What a script sets reaches the client, which goes on from there.
    DashState launched;
    launched.set_steps_left(10);
    Own().Get<StepState>()->Set(launched);
    Frames(25);
    EXPECT_GT(Shown().height, 20);
}

TEST_F(Steps, AHeightThatAScriptMovesIsInterpolated) {
    RoomType type = Yard();
    type.onSetUp = [](const RoomContext& room) {
        room.scene.Systems().Add({.name = "Lift"}, [](World& world) {
            Query<Transform>(world).Each([](Transform& transform) { transform.height += 50; });
        });
    };
    StartWith(type);
    Play("yard");
    float last = Shown().height;
    Frames(30, [&] {
        const float now = Shown().height;
        ASSERT_NEAR(now - std::exchange(last, now), 10, 3);
    });
}

TEST_F(Steps, AStepThatThrowsChangesNothingAtEitherEnd) {
    RoomType type = Yard();
    type.step = StepFunction(Trip);
    StartWith(type);
    Play("yard", type.step);
    isPressed = true;
    Walk({1, 0}, 50);
    EXPECT_THAT(log.Text(), HasSubstr("threw: tripped"));
    EXPECT_EQ(worstCorrection, 0);
}

TEST_F(Steps, AnInputOverTheLimitEndsTheConnectionWithItsCause) {
    RoomType type = Yard();
    type.step = StepFunction(Hop);
    StartWith(type);
    Play("yard");
    std::string ending;
    client->callbacks.onDisconnected = [&](Reason, const std::string& text) { ending = text; };
    client->Predict(type.step, [] { return PackedMessage("any", std::string(257, ' ')); });
    Frames(50);
    EXPECT_EQ(ending, "a game's input has at most 256 bytes");
}

TEST_F(Steps, TheSamplesMonstersChaseRoundAWall) {
    GameDefinition& game = Define();
    sample::AddSampleGame(game);
    RoomType type = Yard();
    type.navMesh = game.NavMeshes().Get({.area = {{-1000, -1000}, {1000, 1000}}, .walls = {Shape::Box({}, {40, 300})}});
    type.onJoin = [](const RoomContext& room, const PlayerInfo& player) {
        return sample::SpawnHero(room.scene, player, {300, 0});
    };
    StartWith(type);
    const Peer& peer = Enter();
    SceneOf(peer).Create("Wall").Add(BoxCollider{{40, 300}});
    const GameObject monster = SceneOf(peer).Instantiate("Monster", {100, 0});
    while (!monster.Get<NavAgent>() && SceneOf(peer).Time().tick < 100) Tick();
    monster.SetPosition({70, 0});
    AvatarOf(peer).SetPosition({-150, 0});
    Tick(70);
    EXPECT_LT(monster.Position().x, -20);
    EXPECT_LT(AvatarOf(peer).Get<sample::Health>()->points, 100);
}

}  // namespace
}  // namespace tickroom::test
