#pragma once

#include <vector>

namespace tickroom {

// About one second of a run, ramp-up included.
struct Moment {
    double atS = 0;
    double playing = 0;
    double p50Ms = 0;
    double p99Ms = 0;
    double kilobytesInPerS = 0;
    // The longest tick that a server's pong told of.
    double serverTickMs = 0;
};

using Timeline = std::vector<Moment>;

}  // namespace tickroom
