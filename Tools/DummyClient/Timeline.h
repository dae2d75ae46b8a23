#pragma once

#include <algorithm>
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

    // Takes in the same second of another thread's bots. The latencies are those of the slower.
    void Add(const Moment& other) {
        playing += other.playing;
        p50Ms = std::max(p50Ms, other.p50Ms);
        p99Ms = std::max(p99Ms, other.p99Ms);
        kilobytesInPerS += other.kilobytesInPerS;
        serverTickMs = std::max(serverTickMs, other.serverTickMs);
    }
};

using Timeline = std::vector<Moment>;

}  // namespace tickroom
