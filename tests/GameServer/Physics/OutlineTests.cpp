#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <random>
#include <vector>

#include "GameServer/Physics/Cast.h"
#include "GameServer/Physics/Collide.h"
#include "GameServer/Physics/Outline.h"
#include "GameServer/Physics/WalkMap.h"
#include "ServerCore/Base/Error.h"

namespace tickroom::test {
namespace {

// A cup that opens toward y.
std::shared_ptr<const Outline> Cup() {
    return Outline::Polygon(
        {{-300, 0}, {300, 0}, {300, 400}, {200, 400}, {200, 100}, {-200, 100}, {-200, 400}, {-300, 400}});
}

std::vector<Vec2> Ring(int corners, float radius) {
    std::vector<Vec2> points(corners);
    for (int index = 0; index < corners; ++index)
        points[index] = Heading(360.0F * static_cast<float>(index) / static_cast<float>(corners)) * radius;
    return points;
}

TEST(Outlines, AConcavePolygonIsSolidInsideAndEmptyInItsHollow) {
    PhysicsWorld world;
    world.AddCollider(world.AddBody({.position = {1000, 0}, .rotationDegrees = 90}), {Cup()->At()});
    EXPECT_TRUE(world.Overlap(Shape::Circle({750, 0}, 50)).empty());
    const std::vector<Hit> hits = world.Overlap(Shape::Circle({980, 0}, 5));
    ASSERT_EQ(hits.size(), 1U);
    EXPECT_EQ(hits[0].normal, (Vec2{1, 0}));

    EXPECT_NEAR(world.Raycast({0, 0}, {1, 0}, 2000).value().distance, 900, 1e-2);
    EXPECT_NEAR(world.ShapeCast(Shape::Box({750, 0}, {40, 40}), {0, 500}).value().distance, 180, 1e-2);
    EXPECT_FALSE(world.Raycast({980, 0}, {1, 0}, 2000));
    EXPECT_NEAR(world.MoveAndSlide(Shape::Circle({980, 0}, 5), {}).displacement.x, 25, 0.1);
}

TEST(Outlines, ALineHasNoInsideAndStopsFromBothSides) {
    PhysicsWorld world;
    world.AddCollider(world.AddBody({}), {Outline::Line({{0, -100}, {100, 0}, {0, 100}})->At()});
    EXPECT_TRUE(world.Overlap(Shape::Circle({30, 0}, 5)).empty());
    EXPECT_NEAR(world.Raycast({0, 50}, {1, 0}, 500).value().distance, 50, 1e-2);
    EXPECT_NEAR(world.Raycast({200, 50}, {-1, 0}, 500).value().distance, 150, 1e-2);
}

TEST(Outlines, NoRaySlipsThroughAJoint) {
    const std::vector<Vec2> corners = Ring(997, 4321);
    PhysicsWorld world;
    const Vec2 centre{12'345.6F, -7654.3F};
    world.AddCollider(world.AddBody({}), {Outline::Polygon(corners)->At(centre)});
    for (const Vec2 corner : corners)
        EXPECT_NEAR(world.Raycast(centre + corner * 2, -corner, 9000).value().distance, 4321, 1);
}

TEST(Outlines, ACharacterGoesRoundTheInsideOfARingWithoutCatchingOrLeaving) {
    std::vector<Vec2> points = Ring(90, 1000);
    points.push_back(points.front());
    PhysicsWorld world;
    world.AddCollider(world.AddBody({}), {Outline::Line(points)->At()});
    // What every client is sent, also one of the first release.
    const WalkMap map(world.Walls(), 0.1F);
    EXPECT_TRUE(std::ranges::all_of(map.Walls(), [](const Wall& wall) { return wall.shape.kind == Shape::Kind::Box; }));

    Vec2 position{960, 0};
    for (int step = 0; step < 1000; ++step) {
        const Vec2 move = Rotate(Normalized(position), Heading(60)) * 1000;
        const Vec2 next =
            map.Step(position, {}, static_cast<std::int32_t>(move.x), static_cast<std::int32_t>(move.y), 0.05F);
        ASSERT_GT(Length(next - position), 20) << step;
        ASSERT_LT(Length(next), 970);
        position = next;
    }
}

TEST(Outlines, ACharacterNeverEntersARandomPolygon) {
    std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed): every run must be the same
    const auto between = [&](int least, int most) { return least + static_cast<int>(random() % (most - least + 1)); };
    for (int round = 0; round < 20; ++round) {
        std::vector<Vec2> points = Ring(between(3, 40), 1);
        for (Vec2& point : points) point = point * static_cast<float>(between(50, 400));
        PhysicsWorld world;
        world.AddCollider(world.AddBody({}), {Outline::Polygon(points)->At()});
        const WalkMap map(world.Walls(), 0.1F);
        Vec2 position{500, 0};
        for (int step = 0; step < 200; ++step) {
            const Vec2 move = Rotate(Normalized(-position), Heading(static_cast<float>(between(-20, 80)))) * 1000;
            position = map.Step(position, {.speed = 3000}, static_cast<std::int32_t>(move.x),
                                static_cast<std::int32_t>(move.y), 0.05F);
            ASSERT_TRUE(world.Overlap(Shape::Circle(position, 29.9F)).empty()) << round << " " << step;
        }
    }
}

TEST(Outlines, BodiesSlideOverTheJointsOfAFloor) {
    std::vector<Vec2> points{{5000, -100}, {-100, -100}};
    for (int x = -100; x <= 5000; x += 17) points.push_back({static_cast<float>(x), 0});
    for (const Shape& shape : {Shape::Circle({}, 20), Shape::Box({}, {40, 40})}) {
        PhysicsWorld world({.gravity = {0, -1000}});
        world.AddCollider(world.AddBody({}), {Outline::Polygon(points)->At()});
        const BodyId body = world.AddBody({.type = BodyType::Dynamic, .position = {0, 20}, .velocity = {300, 0}});
        world.AddCollider(body, {shape});
        for (int step = 0; step < 500; ++step) world.Step(0.02F);
        EXPECT_NEAR(world.GetBody(body).velocity.x, 300, 0.5);
        EXPECT_NEAR(world.GetBody(body).position.y, 20, 0.2);
        EXPECT_TRUE(world.GetBody(body).grounded);
    }
}

TEST(Outlines, ABallComesToRestInAValleyWithOneContact) {
    PhysicsWorld world({.gravity = {0, -1000}});
    world.AddCollider(world.AddBody({}), {Outline::Line({{-300, 300}, {0, 0}, {300, 300}})->At()});
    const BodyId ball = world.AddBody({.type = BodyType::Dynamic, .position = {-100, 200}});
    world.AddCollider(ball, {Shape::Circle({}, 30)});
    for (int step = 0; step < 200; ++step) world.Step(0.02F);
    EXPECT_NEAR(world.GetBody(ball).position.y, 30 * std::sqrt(2.0F), 0.2);
    EXPECT_LT(Length(world.GetBody(ball).velocity), 0.1);
    EXPECT_EQ(world.Contacts().size(), 1U);
}

TEST(Outlines, AZoneIsEnteredAndLeftOnce) {
    PhysicsWorld world;
    world.AddCollider(world.AddBody({}), {.shape = Outline::Polygon(Ring(12, 500))->At(), .isTrigger = true});
    world.AddCollider(world.AddBody({.type = BodyType::Kinematic, .position = {-700, 10}, .velocity = {500, 0}}),
                      {Shape::Circle({}, 10)});
    std::vector<ContactPhase> phases;
    for (int step = 0; step < 150; ++step) {
        for (const ContactEvent& event : world.Step(0.02F)) {
            if (event.phase != ContactPhase::Stay) phases.push_back(event.phase);
        }
    }
    EXPECT_EQ(phases, (std::vector{ContactPhase::Enter, ContactPhase::Exit}));
}

TEST(Outlines, AnOutlineCanMoveAndMeetAnother) {
    const auto cup = Cup();
    const auto wedge = Outline::Polygon({{0, 0}, {50, 50}, {-50, 50}});
    EXPECT_FALSE(Collide(wedge->At({0, 200}), cup->At()));
    EXPECT_TRUE(Collide(cup->At(), wedge->At({0, 20})));
    EXPECT_TRUE(Collide(wedge->At({0, 20}), cup->At()));
    const Impact impact = Cast(wedge->At({0, 300}), {0, -400}, cup->At()).value();
    EXPECT_NEAR(impact.fraction, 0.5, 1e-4);
    EXPECT_NEAR(impact.normal.y, 1, 1e-4);
}

TEST(Outlines, BadPointsAreRefused) {
    EXPECT_THROW(Outline::Line({{1, 1}}), Error);
    EXPECT_THROW(Outline::Polygon({{1, 1}, {1, 1}, {1, 1}}), Error);
    EXPECT_THROW(Outline::Line({{1, 1}, {std::numeric_limits<float>::quiet_NaN(), 0}}), Error);
    EXPECT_THROW(RequireValid(Shape{Shape::Kind::Outline}), Error);
}

}  // namespace
}  // namespace tickroom::test
