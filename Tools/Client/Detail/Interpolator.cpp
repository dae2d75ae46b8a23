#include "Tools/Client/Detail/Interpolator.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

namespace tickroom::detail {
namespace {

// Beyond this the clock jumps; within it, it drifts by a share for each snapshot.
constexpr double kMaxClockErrorSeconds = 0.5;
constexpr double kClockDrift = 0.05;

// The delay that jitter asks for: what it may grow to, how fast the need is forgotten, and how fast it may change. The
// last is the share by which the picture then runs slow or fast.
constexpr double kLongestDelaySeconds = 0.3;
constexpr double kLongestDelayTicks = 12;
constexpr double kForgottenTicksPerSecond = 0.1;
constexpr double kMostDelayChange = 0.1;

Placement Latest(const Thing& thing) {
    return {{thing.X(), thing.Y()}, thing.RotationDegrees(), thing.Height()};
}

double InTicks(TimePoint time, Duration tickPeriod) {
    return ToSeconds(time.time_since_epoch()) / ToSeconds(tickPeriod);
}

}  // namespace

void Interpolator::Clear() {
    tracks_.clear();
    newestTick_ = 0;
    shownTick_ = 0;
}

void Interpolator::Add(const ReplicatedWorld& world, TimePoint arrived, Duration tickPeriod) {
    const double error = world.Tick() - InTicks(arrived, tickPeriod) - leadTicks_;
    // This snapshot was needed from the moment at which the last one was shown.
    if (!IsEmpty()) AdaptDelay(world.Tick() - newestTick_ - error, tickPeriod);
    leadTicks_ +=
        IsEmpty() || std::abs(error) * ToSeconds(tickPeriod) > kMaxClockErrorSeconds ? error : error * kClockDrift;
    newestTick_ = world.Tick();
    for (const Thing& thing : world.Things()) {
        Track& track = tracks_[thing.id];
        if (std::exchange(track.arrival, thing.arrival) != thing.arrival) track.count = 0;
        track.seenAt = newestTick_;
        // In a partial snapshot, a thing that seems to have stopped has more likely been left out.
        const Placement latest = Latest(thing);
        const bool wasMoving = track.count > 1 && track.Back(1).placement.position != latest.position;
        const bool mayBeLeftOut = world.IsPartial() && wasMoving && newestTick_ - track.Back(0).tick <= DelayTicks();
        if (mayBeLeftOut && track.Back(0).placement.position == latest.position) continue;
        track.samples[track.count++ % track.samples.size()] = {newestTick_, latest};
    }
    std::erase_if(tracks_, [&](const auto& entry) { return entry.second.seenAt != newestTick_; });
}

// A stall that no delay would have hidden says nothing of the usual jitter.
void Interpolator::AdaptDelay(double neededTicks, Duration tickPeriod) {
    const double longest = std::min(kLongestDelaySeconds / ToSeconds(tickPeriod), kLongestDelayTicks);
    neededTicks_ -= std::min(neededTicks_, kForgottenTicksPerSecond * ToSeconds(tickPeriod));
    if (neededTicks <= longest) neededTicks_ = std::max(neededTicks_, neededTicks);
    adaptedTicks_ = DelayTicks();
    adaptedTicks_ += std::clamp(neededTicks_ - adaptedTicks_, -kMostDelayChange, kMostDelayChange);
}

double Interpolator::DelayTicks() const {
    return std::max<double>(options_.interpolationTicks, options_.adaptsToJitter ? adaptedTicks_ : 0);
}

void Interpolator::Advance(TimePoint now, Duration tickPeriod) {
    shownTick_ = std::clamp<double>(InTicks(now, tickPeriod) + leadTicks_ - DelayTicks(), shownTick_, newestTick_);
}

Placement Interpolator::PlacementOf(const Thing& thing) const {
    const auto found = tracks_.find(thing.id);
    if (found == tracks_.end() || found->second.arrival != thing.arrival) return Latest(thing);
    const Track& track = found->second;
    const std::size_t kept = std::min(track.count, track.samples.size());
    std::size_t age = 0;
    while (age + 1 < kept && track.Back(age).tick > shownTick_) ++age;
    const Sample& from = track.Back(age);
    if (age == 0 || from.tick > shownTick_) return from.placement;

    const Sample& to = track.Back(age - 1);
    const auto ticks = static_cast<float>(to.tick - from.tick);
    const Vec2 way = to.placement.position - from.placement.position;
    if (Length(way) > options_.snapDistance * ticks) return from.placement;
    const float share = static_cast<float>(shownTick_ - from.tick) / ticks;
    const float turn = std::remainder(to.placement.rotationDegrees - from.placement.rotationDegrees, 360.0F);
    return {from.placement.position + way * share, from.placement.rotationDegrees + turn * share,
            std::lerp(from.placement.height, to.placement.height, share)};
}

}  // namespace tickroom::detail
