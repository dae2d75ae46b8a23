#include <algorithm>
#include <chrono>
#include <cstddef>
#include <limits>
#include <memory>
#include <vector>

#include "tests/GameServer/Navigation/NavFixture.h"

namespace tickroom::test {
namespace {

class Agents : public NavScene {
protected:
    // With its walls as colliders too.
    void OpenSquare() {
        const detail::NavSource source = PartedSquare();
        Open(source);
        for (const Shape& wall : source.walls) scene->Create("Wall", wall.centre).Add(BoxCollider{wall.halfSize * 2});
    }
    static Vec2 At(Handle<NavAgent> agent) { return agent.Object().Position(); }
};

TEST_F(Agents, OneWalksRoundAWallAtItsSpeedWithOrWithoutABody) {
    for (const bool hasBody : {false, true}) {
        OpenSquare();
        const Handle<NavAgent> agent = Agent({-300, 400}, {.speed = 400});
        if (hasBody) {
            agent.Object().Add(CircleCollider{35});
            agent.Object().Add<Rigidbody>();
        }
        agent->GoTo({{300, 400}});
        // The way is about 800 long, and a tick's step 20.
        EXPECT_NEAR(TickUntil(agent, AgentStatus::Arrived), 43, 4);
        Tick(5);
        EXPECT_LT(Length(At(agent) - Vec2{300, 400}), 3);
        EXPECT_EQ(agent->Velocity(), Vec2{});
    }
}

TEST_F(Agents, OneFollowsATargetThatWalksJumpsAndGoes) {
    OpenSquare();
    const GameObject target = scene->Create("Target", {-500, 0});
    const Handle<NavAgent> agent = Agent({-800, 0}, {.stopDistance = 100});
    agent->Follow(target.Id());
    for (const Vec2 step : {Vec2{0, 10}, Vec2{10, 0}, Vec2{0, -10}}) {
        for (int tick = 0; tick < 80; ++tick) {
            target.SetPosition(target.Position() + step);
            Tick();
            ASSERT_LT(Length(At(agent) - target.Position()), 310);
            ASSERT_TRUE(scene->Overlap(Shape::Circle(At(agent), 15)).empty());
        }
    }
    target.SetPosition({-300, 0});
    EXPECT_GT(TickUntil(agent, AgentStatus::Arrived), 50);
    EXPECT_NEAR(Length(At(agent) - target.Position()), 100, 3);
    target.Destroy();
    TickUntil(agent, AgentStatus::Idle, 3);
}

TEST_F(Agents, OneWaitsAtAClosedDoorAndGoesOnWhenItOpens) {
    detail::NavSource source = PartedSquare();
    source.walls[1] = Shape::Box({0, 300}, {20, 1400});
    Open(source);
    const Handle<NavAgent> agent = Agent({-500, -500});
    agent->GoTo({{500, -500}});
    Tick(10);
    const GameObject door = Door({0, -500}, {20, 200});
    TickUntil(agent, AgentStatus::Blocked);
    EXPECT_LT(At(agent).x, -30);
    door.SetActive(false);
    TickUntil(agent, AgentStatus::Arrived);
}

TEST_F(Agents, OneThatWasDisabledWhenADoorClosedGoesRound) {
    OpenSquare();
    const Handle<NavAgent> agent = Agent({-500, -500});
    agent->GoTo({{500, -500}});
    Tick(5);
    agent.SetEnabled(false);
    Door({0, -500}, {20, 200});
    Tick(5);
    agent.SetEnabled(true);
    EXPECT_LT(TickUntil(agent, AgentStatus::Arrived), 400);
}

TEST_F(Agents, ADoorThatClosesOnOnePutsItOutOnItsOwnSide) {
    OpenSquare();
    const Handle<NavAgent> agent = Agent({-40, -500});
    agent->GoTo({{500, -500}});
    Tick();
    Door({0, -500}, {20, 200});
    Tick(10);
    EXPECT_LT(At(agent).x, -30);
}

TEST_F(Agents, TwoThatMeetHeadOnPassEachOtherAndOneThatStands) {
    OpenSquare();
    const std::vector agents{Agent({500, -600}), Agent({500, 600}), Agent({500, 300})};
    agents[0]->GoTo({{500, 600}});
    agents[1]->GoTo({{500, -600}});
    float nearest = std::numeric_limits<float>::max();
    for (int tick = 0; tick < 110; ++tick) {
        Tick();
        for (std::size_t index = 0; index < 3; ++index)
            nearest = std::min(nearest, Length(At(agents[index]) - At(agents[(index + 1) % 3])));
    }
    EXPECT_GT(nearest, 55);
    EXPECT_EQ(agents[0]->Status(), AgentStatus::Arrived);
    EXPECT_EQ(agents[1]->Status(), AgentStatus::Arrived);
    EXPECT_EQ(At(agents[2]), (Vec2{500, 300}));
}

TEST_F(Agents, ACrowdFromOneSpotSpreadsOutAndGetsThroughADoor) {
    OpenSquare();
    std::vector<Handle<NavAgent>> crowd;
    for (int count = 0; count < 30; ++count)
        crowd.emplace_back(Agent({-500, -500}, {.stopDistance = 250}))->GoTo({{600, -500}});
    Tick(300);
    for (std::size_t index = 0; index < crowd.size(); ++index) {
        EXPECT_GT(At(crowd[index]).x, 50);
        // Not all fit round the goal, so the last keep pressing. Nobody's centre is inside another.
        for (std::size_t other = 0; other < index; ++other)
            EXPECT_GT(Length(At(crowd[index]) - At(crowd[other])), crowd[index]->radius);
    }
}

TEST_F(Agents, AThousandRequestsInOneTickAreAnsweredOverSeveral) {
    OpenSquare();
    std::vector<Handle<NavAgent>> crowd;
    for (int count = 0; count < 1000; ++count)
        crowd.emplace_back(Agent({-900, static_cast<float>(count) - 500}, {.radius = 0}))->GoTo({{900, 0}});
    const auto countWaiting = [&] {
        return std::ranges::count_if(crowd,
                                     [](Handle<NavAgent> agent) { return agent->Status() == AgentStatus::Waiting; });
    };
    Tick();
    EXPECT_GT(countWaiting(), 750);
    EXPECT_LT(countWaiting(), 1000);
    Tick(20);
    EXPECT_EQ(countWaiting(), 0);
}

TEST_F(Agents, OneClimbsARampToATargetThatIsRightAboveIt) {
    GameDefinition game(PathFromUtf8(LevelFolder()));
    Open(BakeTwoStoreys(game));
    const Handle<NavAgent> agent = Agent({1200, 900});
    agent->GoTo({{1200, 900}, 300});
    EXPECT_GT(TickUntil(agent, AgentStatus::Arrived), 100);
    EXPECT_NEAR(agent.Object().WorldTransform().height, 300, 2);
}

TEST_F(Agents, ASceneThatIsRestoredAtAnyTickGoesOnExactly) {
    detail::NavSource source = PartedSquare();
    source.settings.nodesPerTick = 30;
    Open(source);
    Door({0, -500}, {20, 200});
    const GameObject target = scene->Create("Target", {500, 0});
    for (int count = 0; count < 20; ++count) Agent({-800, static_cast<float>(count) * 70 - 700})->Follow(target.Id());
    const auto play = [](Scene& played) {
        const auto tick = static_cast<float>(played.Time().tick);
        played.Find("Target").SetPosition(Vec2{500, 0} + Heading(3 * tick) * 400);
        played.Find("Door").SetActive(played.Time().tick / 25 % 2 == 0);
        played.Tick(std::chrono::milliseconds(50));
    };
    for (int round = 0; round < 20; ++round) {
        const std::unique_ptr<Scene> twin = MakeScene();
        twin->Restore(scene->Save());
        for (int tick = 0; tick < 7; ++tick) {
            play(*scene);
            play(*twin);
            ASSERT_EQ(twin->Hash(), scene->Hash()) << round;
        }
    }
}

TEST_F(Agents, OnesThatWereSavedOnAnotherMeshFindTheirWayAgain) {
    OpenSquare();
    Agent({-800, 0})->GoTo({{800, 0}});
    Tick(10);
    const std::vector<std::byte> save = scene->Save();
    Open(detail::NavSource{.area = {{-3000, -900}, {1000, 900}}, .walls = {Shape::Circle({}, 300)}}).Restore(save);
    TickUntil(scene->Find("Agent").Get<NavAgent>(), AgentStatus::Arrived);
}

TEST_F(Agents, ValuesThatAreNotNumbersMoveNothing) {
    OpenSquare();
    constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
    const std::vector agents{Agent({500, 0}, {kNan, kNan, kNan}), Agent({600, 0}), Agent({700, 0}), Agent({9e6F, 0})};
    agents[2].Object().Get<Transform>()->position.x = kNan;
    for (const Handle<NavAgent> agent : agents) agent->GoTo({});
    agents[1]->GoTo({{kNan, 0}});
    Tick(3);
    EXPECT_EQ(At(agents[0]), (Vec2{500, 0}));
    EXPECT_EQ(agents[1]->Status(), AgentStatus::Blocked);
    EXPECT_EQ(agents[3]->Status(), AgentStatus::Blocked);
}

}  // namespace
}  // namespace tickroom::test
