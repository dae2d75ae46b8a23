#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "Tools/DummyClient/Tally.h"
#include "Tools/DummyClient/Timeline.h"

namespace tickroom {

// What a run may not exceed, if it is to pass.
struct Thresholds {
    std::optional<double> p99Ms;
    std::optional<double> bytesInPerClientS;
    std::uint64_t errors = 0;
};

// The outcome of a load test. Rates and latencies cover the measured time; errors cover the whole run.
struct Report {
    static constexpr int kJsonVersion = 1;

    std::size_t clients = 0;
    std::size_t clientsConnected = 0;  // still playing when the measurement ended
    double seconds = 0;
    bool completed = false;  // the whole duration was measured
    double bytesInPerClientS = 0;
    double packetsInPerClientS = 0;
    double snapshotsPerClientS = 0;
    Tally tally;
    Timeline timeline;
    Thresholds thresholds;
    bool askedForUdp = false;

    double ThingsInView() const {
        return static_cast<double>(tally.thingsInView) /
               static_cast<double>(std::max<std::uint64_t>(tally.snapshotsDecoded, 1));
    }
    double UdpShare() const {
        return static_cast<double>(tally.snapshotsByUdp) /
               static_cast<double>(std::max<std::uint64_t>(tally.snapshots, 1));
    }
    // Takes in the report of another thread's bots.
    void Add(const Report& other);
    // Why the run does not pass, in a line each.
    std::vector<std::string> Failures() const;
    bool Passed() const { return Failures().empty(); }
    // Whether the bots ran so late that the latencies tell of this program, and not of the server.
    bool IsOwnBottleneck() const { return tally.ownLateness.QuantileMs(0.99) > 10; }

    std::string ToText() const;
    std::string ToJson() const;
    // One file that loads nothing.
    std::string ToHtml() const;
};

}  // namespace tickroom
