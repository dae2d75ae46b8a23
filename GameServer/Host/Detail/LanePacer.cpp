#include "GameServer/Host/Detail/LanePacer.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>

#include "Protocol/PackedChanges.h"

namespace tickroom::detail {
namespace {

using namespace std::chrono_literals;

struct PaceLevel {
    std::size_t budgetBytes;
    std::uint32_t ticksForASnapshot;
};

// First the snapshots shrink to one datagram, and then they come less often.
constexpr std::array<PaceLevel, 5> kPaceLevels{{{16'384, 1}, {3000, 1}, {900, 1}, {900, 2}, {450, 3}}};

// Two acknowledgements in a row may be lost without harm.
constexpr int kTicksOfPatience = 3;
constexpr Duration kLeastPatience = 150ms;

constexpr Duration kJudgingPeriod = 1s;
constexpr std::uint32_t kLeastDatagramsToJudge = 10;
// A radio link loses a few in a hundred however little it is given, and sending less would not help there.
constexpr double kCongestedLoss = 0.25;
constexpr double kClearLoss = 0.1;
// So much more than the shortest round trip is spent in a queue on the way.
constexpr Duration kCongestedDelay = 250ms;
// In a slow room, the client's wait for its next input could pass for that.
constexpr int kCongestedTicks = 3;
// The shortest round trip creeps up by this in each period, since a route may become longer for good.
constexpr Duration kAgeing = 5ms;

}  // namespace

void LanePacer::Restart(Duration roundTrip, TimePoint now) {
    *this = {};
    roundTrip_ = shortestRoundTrip_ = roundTrip;
    variation_ = 10ms;
    judgedAt_ = now;
}

void LanePacer::NoteSent(std::uint64_t number, TimePoint now) {
    unanswered_.push_back({number, now});
}

void LanePacer::NoteAcknowledged(const DatagramWindow& applied, TimePoint now) {
    auto next = unanswered_.begin();
    for (; next != unanswered_.end() && next->number <= applied.newest; ++next) {
        // The datagrams of one snapshot have the same time.
        if (next->at != lastCountedAt_) ++snapshots_;
        lastCountedAt_ = next->at;
        if (applied.Contains(next->number)) {
            ++arrived_;
        } else {
            ++lost_;
            if (next->at != lastSpoiltAt_) ++spoilt_;
            lastSpoiltAt_ = next->at;
        }
        if (next->number == applied.newest) NoteRoundTrip(now - next->at);
    }
    unanswered_.erase(unanswered_.begin(), next);
    if (now - judgedAt_ >= kJudgingPeriod && arrived_ + lost_ >= kLeastDatagramsToJudge) JudgePath(now);
}

// Smoothed as TCP does it, in RFC 6298.
void LanePacer::NoteRoundTrip(Duration sample) {
    variation_ += (std::chrono::abs(sample - roundTrip_) - variation_) / 4;
    roundTrip_ += (sample - roundTrip_) / 8;
    shortestRoundTrip_ = std::min(shortestRoundTrip_, sample);
}

void LanePacer::JudgePath(TimePoint now) {
    const double loss = static_cast<double>(lost_) / (arrived_ + lost_);
    shortestRoundTrip_ = std::min(shortestRoundTrip_ + kAgeing, roundTrip_);
    const Duration congested = std::max(kCongestedDelay, kCongestedTicks * tickPeriod_);
    const Duration queueing = roundTrip_ - shortestRoundTrip_;
    // Only whole snapshots become baselines, so those of many datagrams must shrink at a lower loss.
    if (loss > kCongestedLoss || 2 * spoilt_ > snapshots_ || queueing > congested) {
        level_ = std::min(level_ + 1, kPaceLevels.size() - 1);
    } else if (loss < kClearLoss && queueing < congested / 2 && level_ > 0) {
        --level_;
    }
    judgedAt_ = now;
    arrived_ = lost_ = snapshots_ = spoilt_ = 0;
}

// An acknowledgement that comes later than the oldest baseline is of no use to the codec, however steady the path is.
bool LanePacer::IsOverdue(Duration tickPeriod, TimePoint now) const {
    if (unanswered_.empty()) return false;
    const Duration pause = tickPeriod * kPaceLevels[level_].ticksForASnapshot;
    const Duration patience = roundTrip_ + 2 * variation_ + std::max(kTicksOfPatience * pause, kLeastPatience);
    return now - unanswered_.front().at > std::min<Duration>(patience, tickPeriod * (kOldestBaseline - 1));
}

SnapshotLane::Plan LanePacer::Plan(Duration tickPeriod) {
    tickPeriod_ = tickPeriod;
    const PaceLevel& level = kPaceLevels[level_];
    const bool isDue = ++ticksSkipped_ >= level.ticksForASnapshot;
    if (isDue) ticksSkipped_ = 0;
    return {isDue ? SnapshotLane::Route::Datagrams : SnapshotLane::Route::Skip, level.budgetBytes};
}

}  // namespace tickroom::detail
