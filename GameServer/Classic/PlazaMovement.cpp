#include "GameServer/Classic/PlazaMovement.h"

#include <algorithm>
#include <cmath>

namespace tickroom {
namespace {

// Spends what it can of the budget on the distance, and returns the share of the way that this buys.
double Spend(double distanceCm, double cmPerS, double& spentCm) {
    const double stepCm = std::min(distanceCm, cmPerS * FollowReports::kSlackSeconds - spentCm);
    spentCm += stepCm;
    return stepCm == distanceCm ? 1 : stepCm / distanceCm;
}

float Approach(float from, float to, double share) {
    return static_cast<float>(std::lerp(double{from}, double{to}, share));
}

}  // namespace

void MoveReport::Submit(const Pose& pose) {
    if (!pose.IsFinite()) return;
    claimed = pose;
    pending = true;
}

void FollowReports::Run() {
    const double earnedCm = acrossCmPerS_ * time_->deltaSeconds;
    if (level_) level_->BeginTick();
    players_.Each([&](Pose& pose, MoveReport& report, MoveBudget& budget, Footing& footing) {
        budget.spentAcrossCm = std::max(0.0, budget.spentAcrossCm - earnedCm);
        budget.spentUpDownCm = std::max(0.0, budget.spentUpDownCm - earnedCm * kUpDownFactor);
        report.applied = report.pending;
        if (report.pending) Follow(pose, report, budget);
        if (!level_) return;
        const Pose before = pose;
        level_->ApplyGravity(pose, footing, time_->deltaSeconds);
        report.applied |= pose != before;
    });
}

// In doubles, where the distance between any two floats is finite.
void FollowReports::Follow(Pose& pose, MoveReport& report, MoveBudget& budget) const {
    const Pose& claimed = report.claimed;
    const double dx = double{claimed.x} - pose.x;
    const double dy = double{claimed.y} - pose.y;
    const double dz = double{claimed.z} - pose.z;
    const double across = Spend(std::sqrt(dx * dx + dy * dy), acrossCmPerS_, budget.spentAcrossCm);
    const double upDown = Spend(std::abs(dz), acrossCmPerS_ * kUpDownFactor, budget.spentUpDownCm);

    const Pose next{Approach(pose.x, claimed.x, across), Approach(pose.y, claimed.y, across),
                    Approach(pose.z, claimed.z, upDown), claimed.yaw, claimed.state};
    const Pose reached = level_ ? level_->Move(pose, next, claimed) : next;
    // A player who is stuck waits for their next report.
    report.pending = reached == next ? across < 1 || upDown < 1 : reached.x != pose.x || reached.y != pose.y;
    pose = reached;
}

}  // namespace tickroom
