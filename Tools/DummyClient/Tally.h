#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "Tools/DummyClient/LatencyHistogram.h"

namespace tickroom {

// What the bots of one run add up. It belongs to their swarm's thread.
struct Tally {
    std::size_t playing = 0;
    std::size_t finished = 0;
    // Those that have played or finished, each once however often it connects.
    std::size_t arrived = 0;
    std::uint64_t packetsReceived = 0;
    std::uint64_t resumed = 0;
    Duration longestOutage{};
    std::map<std::string, std::uint64_t, std::less<>> errors;
    // What the rude bots have done, by kind.
    std::map<std::string, std::uint64_t, std::less<>> mischief;

    // Only requests that were due within the window count, however late their answers come.
    TimePoint windowStart = TimePoint::max();
    TimePoint windowEnd = TimePoint::max();
    LatencyHistogram latency;
    // From connecting until the first snapshot, for the runners that join within the window.
    LatencyHistogram joinTime;
    // How long after it was due a bot got to act, which is this program's own doing.
    LatencyHistogram ownLateness;
    std::uint64_t snapshots = 0;
    std::uint64_t snapshotsByUdp = 0;
    std::uint64_t snapshotsDecoded = 0;
    std::uint64_t thingsInView = 0;  // Summed over those that were decoded.
    // From one snapshot of a bot to its next.
    LatencyHistogram snapshotGap;

    // Since the last moment of the timeline.
    LatencyHistogram recentLatency;
    Duration recentServerTick{};

    // Takes in what another thread's bots have added up.
    void Add(const Tally& other);

    bool IsInWindow(TimePoint time) const { return time >= windowStart && time < windowEnd; }

    std::uint64_t ErrorCount() const {
        std::uint64_t count = 0;
        for (const auto& [what, times] : errors) count += times;
        return count;
    }
};

}  // namespace tickroom
