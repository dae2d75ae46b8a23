// bench_crowd WORKERS: prints the medians of one run as JSON.

#include <fmt/format.h>

#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include "GameServer/Game/SampleGame.h"
#include "ServerCore/Base/Files.h"
#include "Tools/Bench/crowd/Crowd.h"
#include "Tools/Bench/game/Figures.h"

int main(int argc, char** argv) try {
    // Until then the clients are still being told of all that they see.
    constexpr int kSettlingTicks = 40;
    tickroom::GameDefinition game(tickroom::ProgramFolder().parent_path() / "share" / "tickroom" / "assets");
    sample::AddSampleGame(game);
    const bench::CrowdResult result = bench::RunCrowd(game, {.workers = argc > 1 ? std::stoul(argv[1]) : 1});
    const auto median = [](const std::vector<double>& times) {
        std::vector<double> settled(times.begin() + kSettlingTicks, times.end());
        return bench::Quantile(settled, 0.5);
    };
    fmt::print("{{\"tick_ms\": {}, \"cpu_ms\": {}, \"hashes\": [{}, {}]}}\n", median(result.tickMs),
               median(result.cpuMs), result.sceneHash, result.bytesHash);
    return 0;
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
