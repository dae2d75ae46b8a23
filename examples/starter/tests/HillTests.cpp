#include <gtest/gtest.h>

#include "Earner.h"
#include "GameServer/Testing/TestServer.h"
#include "Hill.h"
#include "TestHandler.h"

namespace hill {
namespace {

using namespace tickroom;

TEST(HillGame, BankedPointsOutlastACrash) {
    TestServer test(hill::SetUp, {{"assets_dir", HILL_ASSETS}});
    const TestPlayer ann = test.Join("Ann", "hill");
    test.AvatarOf(ann).SetPosition({0, 0});
    test.Tick(10);
    const int carried = test.AvatarOf(ann).Get<const Score>()->carried;
    EXPECT_GT(carried, 0);

    ann.Send(TestHandler::MakeSendBuffer(C_BANK()));
    ASSERT_TRUE(test.TickUntil([&] { return !ann.TakePackets<S_BANKED>(TestHandler::PKT_S_BANKED).empty(); }));
    test.Crash();

    EXPECT_EQ(test.AvatarOf(ann).Get<const Score>()->banked, carried);
    EXPECT_TRUE(test.Errors().empty());
}

}  // namespace
}  // namespace hill
