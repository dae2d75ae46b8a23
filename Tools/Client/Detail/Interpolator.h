#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>

#include "Tools/Client/Client.h"

namespace tickroom::detail {

// Shows things a little in the past, between two snapshots, on a clock that follows the snapshots' arrival. When
// snapshots come late or not at all, it stays further behind, so that the next is there before it is needed.
class Interpolator {
public:
    explicit Interpolator(const ClientOptions& options) : options_(options) {}

    bool IsEmpty() const { return newestTick_ == 0; }
    void Clear();
    void Add(const ReplicatedWorld& world, TimePoint arrived, Duration tickPeriod);

    void Advance(TimePoint now, Duration tickPeriod);
    // Never goes back, and never beyond the newest snapshot.
    double ShownTick() const { return shownTick_; }
    double DelayTicks() const;
    Placement PlacementOf(const Thing& thing) const;

private:
    struct Sample {
        std::uint32_t tick = 0;
        Placement placement;
    };
    // A ring, in which `count` is where the next goes.
    struct Track {
        std::uint64_t arrival = 0;
        std::array<Sample, 16> samples;
        std::size_t count = 0;
        std::uint32_t seenAt = 0;

        const Sample& Back(std::size_t age) const { return samples[(count - 1 - age) % samples.size()]; }
    };

    void AdaptDelay(double neededTicks, Duration tickPeriod);

    const ClientOptions& options_;
    std::unordered_map<std::uint32_t, Track> tracks_;
    std::uint32_t newestTick_ = 0;
    double leadTicks_ = 0;  // Of the snapshots over our clock.
    double shownTick_ = 0;
    // The longest delay that was needed of late, and the delay that follows it smoothly.
    double neededTicks_ = 0;
    double adaptedTicks_ = 0;
};

}  // namespace tickroom::detail
