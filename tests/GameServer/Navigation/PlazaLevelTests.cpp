#include <memory>

#include "GameServer/Classic/PlazaMovement.h"
#include "tests/GameServer/Navigation/NavFixture.h"

namespace tickroom::test {
namespace {

class PlazaOnALevel : public NavScene {
protected:
    PlazaOnALevel() {
        Open(BakeTwoStoreys(game));
        level = std::make_unique<PlazaLevel>(mesh);
        scene->Systems().Add<FollowReports>({.name = "FollowReports"}, 500.0, level.get());
    }

    void Enter(const Pose& pose) { player = scene->GetWorld().Spawn(pose, MoveReport{}, MoveBudget{}, Footing{pose}); }
    // As an Unreal client does, five times a second. Returns where the server then has the player.
    Pose Report(const Pose& pose, int ticks = 4) const {
        scene->GetWorld().Get<MoveReport>(player).Submit(pose);
        Tick(ticks);
        return scene->GetWorld().Get<Pose>(player);
    }

    GameDefinition game{PathFromUtf8(LevelFolder())};
    std::unique_ptr<PlazaLevel> level;
    Entity player;
};

TEST_F(PlazaOnALevel, AnHonestPlayerClimbsJumpsAndFallsUncorrected) {
    Enter({300, 400, 92});
    for (const Pose& pose : {Pose{400, 400, 92},
                             {500, 400, 142},
                             {600, 400, 192},
                             {700, 400, 242},
                             {800, 400, 292},
                             {900, 400, 342},
                             {1000, 400, 392},
                             {1100, 400, 392},
                             {1200, 400, 392},
                             {1300, 400, 392},
                             {1390, 400, 490},
                             {1490, 400, 520},
                             {1590, 400, 470},
                             {1690, 400, 330},
                             {1790, 400, 92}}) {
        ASSERT_EQ(Report(pose), pose) << pose.x;
    }
}

TEST_F(PlazaOnALevel, AClaimBeyondAWallIsReachedOnlyByWalkingRound) {
    Enter({-400, 0, 92});
    const Pose beyond{-550, 0, 92};
    EXPECT_GT(Report(beyond, 1).x, -450);
    EXPECT_GT(Report(beyond, 10).y, 100);
    EXPECT_EQ(Report(beyond, 60), beyond);
}

TEST_F(PlazaOnALevel, NobodyFliesSinksOrStaysOverTheVoid) {
    Enter({0, 0, 92});
    EXPECT_LE(Report({0, 0, 3000}, 60).z, PlazaLevel::kHighestCentreCm);
    EXPECT_GT(Report({0, 0, -500}, 60).z, 0);
    Enter({1950, 0, 92});
    EXPECT_LE(Report({2300, 0, 92}, 60).x, 2000);
}

TEST_F(PlazaOnALevel, APlayerSpawnsOnTheNearestGround) {
    const Pose pose = level->OnGround({2500, 0, 100});
    EXPECT_NEAR(pose.x, 1950, 30);
    EXPECT_NEAR(pose.z, 100, 1);
}

}  // namespace
}  // namespace tickroom::test
