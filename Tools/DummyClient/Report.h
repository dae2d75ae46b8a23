#pragma once

#include <string>

#include "Tools/DummyClient/Tally.h"

namespace tickroom {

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

    double ThingsInView() const {
        return static_cast<double>(tally.thingsInView) /
               static_cast<double>(std::max<std::uint64_t>(tally.snapshots, 1));
    }
    bool Passed() const { return completed && tally.errors.empty() && clientsConnected == clients; }

    std::string ToText() const;
    std::string ToJson() const;
};

}  // namespace tickroom
