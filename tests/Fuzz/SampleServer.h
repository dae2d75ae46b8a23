#pragma once

#include <cstdint>
#include <random>

#include "GameServer/Game/SampleGame.h"
#include "GameServer/Host/ClassicModule.h"
#include "GameServer/Host/Detail/ServerParts.h"
#include "GameServer/Login/Secrets.h"
#include "tests/GameServer/Play/PlayFixture.h"

namespace tickroom::test {

// The sample's server on the in-memory network, outside any test case.
class SampleServer : public PlayTest {
public:
    SampleServer() {
        // A hash takes longer than a thousand inputs.
        config.passwords = false;
        config.admin.port = config.web.port = kNoPort;
        sample::AddSampleGame(Define());
        sample::AddSamplePackets(*server);
        AddClassicModule(*server);
        tickroom::detail::ServerParts::Of(*server).standIns.random = &random_;
        Start();
    }
    ~SampleServer() override { PlayTest::TearDown(); }

private:
    // Every server then has the same rooms and keys, so what was recorded from one fits the next, and a finding
    // repeats.
    struct SeededRandom final : tickroom::detail::RandomSource {
        std::uint64_t Next() override { return engine(); }

        std::mt19937_64 engine{1};  // NOLINT(bugprone-random-generator-seed)
    };

    void TestBody() override {}

    SeededRandom random_;
};

}  // namespace tickroom::test
