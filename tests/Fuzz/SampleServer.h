#pragma once

#include "GameServer/Game/SampleGame.h"
#include "GameServer/Host/ClassicModule.h"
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
        Start();
    }
    ~SampleServer() override { PlayTest::TearDown(); }

private:
    void TestBody() override {}
};

}  // namespace tickroom::test
