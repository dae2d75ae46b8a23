#pragma once

#include <optional>
#include <string>
#include <vector>

#include "Tools/DummyClient/Report.h"
#include "Tools/DummyClient/Scenarios.h"

namespace tickroom {

struct LoadArguments {
    static constexpr int kMaxClients = 1'000'000;

    std::string host = "127.0.0.1";
    int port = 7777;
    int clients = 100;
    double seconds = 10;
    double connectsPerSecond = 500;
    std::string scenario = "classic";
    std::string backend = "auto";
    std::string jsonPath;
    bool useWebSocket = false;
    bool useTls = false;
    std::string authorityFile;
    std::string htmlPath;
    int delayMs = 0;
    int jitterMs = 0;
    bool useUdp = false;
    double lossPercent = 0;
    int threads = 1;
    double decodePercent = 100;
    Thresholds thresholds;
    bool findsCapacity = false;
};

// Nothing when the arguments asked only for help or the version. Throws Error for a bad one.
std::optional<LoadArguments> ParseLoadArguments(const std::vector<std::string>& words, const Scenarios& scenarios);

}  // namespace tickroom
