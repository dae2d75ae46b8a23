#pragma once

#include "GameServer/Classic/ClassicObject.h"
#include "GameServer/Classic/PlazaLevel.h"
#include "GameServer/Ecs/Query.h"
#include "GameServer/Ecs/Singleton.h"
#include "GameServer/Ecs/System.h"
#include "GameServer/Scene/SceneTime.h"

namespace tickroom {

// Component: where a classic client says that its player is. The player's own Pose follows it.
struct MoveReport {
    Pose claimed;
    bool pending = false;  // until the player has got there
    bool applied = false;  // whether it moved or turned the player in this tick

    // Replaces the claim, unless a value is not finite.
    void Submit(const Pose& pose);
};

// Component: the distance that a player has covered and that time has not yet paid for.
struct MoveBudget {
    double spentAcrossCm = 0;
    double spentUpDownCm = 0;
};

// Brings each player toward the reported position, no faster than a player can go. The client ignores corrections to
// itself, so an impossible step is not refused but spread over ticks.
class FollowReports final : public System {
public:
    // Above the running speed, so that a gap closes even while the player runs on.
    static constexpr double kTolerance = 1.1;
    // The client simulates jumps and falls, which are faster than running.
    static constexpr double kUpDownFactor = 4;
    // Packets that the network held back this long still pass uncut.
    static constexpr double kSlackSeconds = 1;

    // The level may be null.
    FollowReports(SystemAccess& access, double runSpeedCmPerS, PlazaLevel* level)
        : players_(access), time_(access), acrossCmPerS_(runSpeedCmPerS * kTolerance), level_(level) {}

    void Run() override;

private:
    void Follow(Pose& pose, MoveReport& report, MoveBudget& budget) const;

    Query<Pose, MoveReport, MoveBudget, Footing> players_;
    Singleton<const SceneTime> time_;
    const double acrossCmPerS_;
    PlazaLevel* const level_;
};

}  // namespace tickroom
