#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "tests/Tools/UnrealPlugin/Game.h"

namespace tickroom_unreal::test {
namespace {

class UnrealActors : public PluginTest {
protected:
    void SetUp() override {
        PluginTest::SetUp();
        ann_.session->SetActorClasses({&ownClass_, {{"Hero", &heroClass_}}});
    }

    const TestStage::Actor& AnnsActorOf(std::uint32_t thing) const { return ann_.stage.actors.at(thing); }

    // Only their addresses matter.
    char ownClass_ = 0;
    char heroClass_ = 0;
    char otherClass_ = 0;
};

TEST_F(UnrealActors, EachThingGetsTheActorOfItsKindAndTheOwnOneIsPossessed) {
    ASSERT_TRUE(BothEnter());
    EXPECT_EQ(ann_.stage.actors.size(), 2U);
    EXPECT_GT(ann_.session->Things().size(), 2U);
    EXPECT_EQ(static_cast<std::size_t>(ann_.Count("entered") - ann_.Count("left")), ann_.session->Things().size());
    EXPECT_EQ(AnnsActorOf(ann_.Own()).actorClass, &ownClass_);
    EXPECT_EQ(AnnsActorOf(bob_.Own()).actorClass, &heroClass_);
    EXPECT_EQ(ann_.stage.possessed, std::vector{AnnsActorOf(ann_.Own()).serial});

    TickroomPlacement placement{};
    ASSERT_TRUE(tickroom_placement(ann_.Client(), bob_.Own(), &placement));
    EXPECT_EQ(AnnsActorOf(bob_.Own()).pose.position, (Vector{placement.x, placement.y, placement.height}));
}

TEST_F(UnrealActors, TheActorExistsInBothEventsAndGoesWithItsThing) {
    ASSERT_TRUE(BothEnter());
    const std::uint32_t bob = bob_.Own();
    EXPECT_EQ(ann_.Count("entered " + std::to_string(bob) + " Hero with an actor"), 1);
    bob_.session->Leave();
    ASSERT_TRUE(UntilHeard(ann_, "left " + std::to_string(bob) + " Hero with an actor"));
    EXPECT_FALSE(ann_.stage.HasActor(bob));
    EXPECT_TRUE(UntilHeard(bob_, "out of the room"));
}

TEST_F(UnrealActors, DisconnectingDestroysThemAll) {
    ASSERT_TRUE(BothEnter());
    ann_.session->Disconnect();
    PollBoth();
    EXPECT_TRUE(ann_.stage.actors.empty());
    EXPECT_EQ(ann_.Count("left"), ann_.Count("entered"));
}

TEST_F(UnrealActors, WithoutAnOwnClassTheOwnThingIsShownByItsKindAndNotPossessed) {
    ann_.session->SetActorClasses({nullptr, {{"Hero", &heroClass_}}});
    ASSERT_TRUE(AnnEnters());
    EXPECT_EQ(AnnsActorOf(ann_.Own()).actorClass, &heroClass_);
    EXPECT_TRUE(ann_.stage.possessed.empty());
}

TEST_F(UnrealActors, NewClassesReplaceOnlyTheActorsThatTheyChange) {
    ASSERT_TRUE(BothEnter());
    const int own = AnnsActorOf(ann_.Own()).serial;
    ann_.session->SetActorClasses({&ownClass_, {{"Hero", &otherClass_}}});
    PollBoth();
    EXPECT_EQ(AnnsActorOf(ann_.Own()).serial, own);
    EXPECT_EQ(AnnsActorOf(bob_.Own()).actorClass, &otherClass_);
    ann_.session->SetActorClasses({});
    PollBoth();
    EXPECT_TRUE(ann_.stage.actors.empty());
}

TEST_F(UnrealActors, AnActorMayChangeTheClassesWhileItSpawns) {
    ann_.stage.onBeginPlay = [this] { ann_.session->SetActorClasses({&otherClass_}); };
    ASSERT_TRUE(AnnEnters());
    EXPECT_EQ(AnnsActorOf(ann_.Own()).actorClass, &otherClass_);
    EXPECT_EQ(ann_.stage.possessed.back(), AnnsActorOf(ann_.Own()).serial);
}

TEST_F(UnrealActors, AfterAChangeOfLevelTheyAreSpawnedAndPossessedAgain) {
    ASSERT_TRUE(BothEnter());
    ann_.stage.actors.clear();
    ann_.stage.isReady = false;
    PollBoth();
    EXPECT_TRUE(ann_.stage.actors.empty());

    ann_.stage.isReady = true;
    ann_.stage.hasController = false;
    PollBoth();
    EXPECT_EQ(ann_.stage.actors.size(), 2U);
    EXPECT_EQ(ann_.stage.possessed.size(), 1U);

    ann_.stage.hasController = true;
    PollBoth();
    PollBoth();
    EXPECT_EQ(ann_.stage.possessed, (std::vector{1, AnnsActorOf(ann_.Own()).serial}));
    EXPECT_EQ(ann_.stage.spawns, 4);
    EXPECT_EQ(ann_.Count("entered " + std::to_string(ann_.Own()) + " "), 1);
}

TEST_F(UnrealActors, AClassThatCannotBeSpawnedIsTriedOnceUntilTheClassesAreSetAgain) {
    ann_.stage.abstractClass = &ownClass_;
    ASSERT_TRUE(AnnEnters());
    PollBoth();
    EXPECT_EQ(ann_.stage.refusedSpawns, 1);
    ann_.stage.abstractClass = nullptr;
    ann_.session->SetActorClasses({&ownClass_});
    PollBoth();
    EXPECT_TRUE(ann_.stage.HasActor(ann_.Own()));
}

TEST_F(UnrealActors, AThingThatCameAndWentWithinOnePollIsNeverShown) {
    ASSERT_TRUE(AnnEnters());
    ASSERT_TRUE(bob_.session->Connect(Guest("Bob")));
    BobAsksToJoinAnn();
    ASSERT_TRUE(WhileAnnStallsUntil([&] { return ann_.Sees(bob_.Own()); }));
    const std::uint32_t bob = bob_.Own();
    bob_.session->Leave();
    ASSERT_TRUE(WhileAnnStallsUntil([&] { return !ann_.Sees(bob); }));

    PollBoth();
    EXPECT_EQ(ann_.Count("entered " + std::to_string(bob) + " "), 0);
    EXPECT_EQ(ann_.Count("left " + std::to_string(bob) + " "), 0);
    EXPECT_EQ(ann_.stage.spawns, 1);
}

// Each new town numbers its things alike, so the new hero has the id of the old one.
TEST_F(UnrealActors, AnIdThatPassesOnWithinOnePollGetsOneNewActor) {
    ASSERT_TRUE(AnnEnters());
    const std::uint32_t own = ann_.Own();
    for (int room = 0; room < 2; ++room) {
        const std::string last = ann_.RoomId();
        ann_.session->Join({.type = "town", .mode = TICKROOM_JOIN_NEW, .isPrivate = true});
        ASSERT_TRUE(WhileAnnStallsUntil([&] { return ann_.Sees(ann_.Own()) && ann_.RoomId() != last; }));
        ASSERT_EQ(ann_.Own(), own);
    }

    PollBoth();
    EXPECT_EQ(ann_.Count("entered " + std::to_string(own) + " Hero with an actor"), 2);
    EXPECT_EQ(ann_.Count("left " + std::to_string(own) + " Hero with an actor"), 1);
    EXPECT_EQ(AnnsActorOf(own).serial, 2);
    EXPECT_EQ(ann_.stage.possessed, (std::vector{1, 2}));
}

TEST_F(UnrealActors, ACharacterWalksWhileItIsSteeredAndThenStopsByItself) {
    bob_.session->SetActorClasses({&ownClass_, {{"Hero", &heroClass_}}});
    ASSERT_TRUE(BothEnter());
    ASSERT_TRUE(Until([&] { return bob_.stage.HasActor(ann_.Own()); }));
    const Pose& predicted = AnnsActorOf(ann_.Own()).pose;
    const Pose& seenByBob = bob_.stage.actors.at(ann_.Own()).pose;
    const float start = predicted.position.y;

    // Toward the middle of the square.
    const float way = start < 1160 ? 1 : -1;
    const auto walk = [&] {
        ann_.session->Steer({.moveY = way, .aimDegrees = 90});
        PollBoth();
    };
    ASSERT_TRUE(RunUntil(walk, [&] { return predicted.velocity.y * way > 100; }));
    ASSERT_TRUE(RunUntil(walk, [&] { return seenByBob.velocity.y * way > 100; }));

    // A wall would stop her too, but only the end of her input ends the run.
    ASSERT_TRUE(Until([&] { return bob_.session->Component(ann_.Own(), "Animator").Text("state") == "Idle"; }));
    ASSERT_TRUE(Until([&] { return predicted.velocity == Vector() && seenByBob.velocity == Vector(); }));
    EXPECT_GT((predicted.position.y - start) * way, 10);
    EXPECT_NEAR(seenByBob.yawDegrees, 90, 2);
}

TEST_F(UnrealActors, AGameMaySteerThroughTheLibraryItself) {
    ASSERT_TRUE(AnnEnters());
    ann_.session->Steer({});
    PollBoth();
    PollBoth();
    tickroom_steer(ann_.Client(), 1, 0, 0, 0);
    EXPECT_TRUE(Until([&] { return ann_.session->Component(ann_.Own(), "Animator").Text("state") == "Run"; }));
}

}  // namespace
}  // namespace tickroom_unreal::test
