#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "GameServer/Room/GameDefinition.h"

// The sample's room "crowd" on real workers, with players who run as the dummy client's do and have no sockets.

namespace bench {

struct CrowdOptions {
    std::size_t players = 1000;
    std::size_t workers = 1;
    std::size_t ticks = 200;
    tickroom::Duration tickPeriod = std::chrono::milliseconds(50);
};

struct CrowdResult {
    // For each tick but the first: its time, and the CPU that all threads have used since the one before.
    std::vector<double> tickMs;
    std::vector<double> cpuMs;
    std::uint64_t bytesSent = 0;
    std::uint64_t bytesHash = 0;
    std::uint64_t sceneHash = 0;
};

CrowdResult RunCrowd(const tickroom::GameDefinition& game, const CrowdOptions& options);

}  // namespace bench
