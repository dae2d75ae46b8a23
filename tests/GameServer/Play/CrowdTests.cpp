// A crowded room shares its tick among workers. That must change nothing that a client or a replay sees.

#include <gtest/gtest.h>

#include <chrono>
#include <cstddef>

#include "Tools/Bench/crowd/Crowd.h"
#include "tests/Fuzz/SampleDefinition.h"

namespace tickroom::test {
namespace {

TEST(Crowd, TheSceneAndEveryClientsBytesAreTheSameOnAnyNumberOfWorkers) {
    const auto run = [](std::size_t workers) {
        return bench::RunCrowd(
            SampleDefinition(),
            {.players = 400, .workers = workers, .ticks = 12, .tickPeriod = std::chrono::milliseconds(10)});
    };
    const bench::CrowdResult alone = run(1);
    EXPECT_GT(alone.bytesSent, 400U * 12 * 50);
    for (const std::size_t workers : {2U, 4U}) {
        const bench::CrowdResult shared = run(workers);
        EXPECT_EQ(shared.sceneHash, alone.sceneHash);
        EXPECT_EQ(shared.bytesHash, alone.bytesHash);
    }
}

}  // namespace
}  // namespace tickroom::test
