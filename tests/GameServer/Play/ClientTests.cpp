#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "Tools/Client/Client.h"
#include "tests/GameServer/Play/DelayedTransport.h"
#include "tests/GameServer/Play/PlayFixture.h"
#include "tests/Support/WaitUntil.h"

namespace tickroom::test {

bool ConnectsWithoutExceptions(std::uint16_t port, const std::function<void()>& turnServer);

namespace {

class Clients : public PlayTest {
protected:
    Clients() {
        StartWith(Yard());
        client.callbacks.onDisconnected = [this](Reason, const std::string& text) { endings.push_back(text); };
        client.Connect({{"127.0.0.1", server->Address().Port()}});
        client.Join({"yard"});
        Frames(80);
    }

    void TearDown() override {
        client.Disconnect();
        PlayTest::TearDown();
    }

    void Frames(
        int count, const std::function<void()>& look = [] {}) {
        for (; count > 0; --count) {
            clock.Advance(10ms);
            client.Poll();
            look();
            Settle();
        }
    }

    Network& GetNetwork() {
        config.resumeGrace = 30s;
        Define();
        return server->GetNetwork();
    }
    Scene& GetScene() { return *scenes.at(client.Room().value().id); }
    Vec2 Shown(std::uint32_t id) const { return client.PlacementOf(*client.GetWorld().Find(id)).position; }
    Vec2 ShownOwn() const { return Shown(client.GetWorld().Own().thing); }

    std::vector<std::string> endings;
    Client client{std::make_unique<DelayedTransport>(GetNetwork(), 150ms)};
};

TEST_F(Clients, TheOwnCharacterMovesAtOnceAndIsNeverCorrectedEvenAlongWalls) {
    GetScene().Create("wall", {{300, 0}, 0, 20}, [](GameObject wall) { wall.Add(BoxCollider{{50, 5000}}); });
    Frames(150);
    client.Steer({1, 0}, 0);
    Frames(6);
    EXPECT_GT(ShownOwn().x, 0);
    EXPECT_EQ(client.GetWorld().Own().x, 0);

    Vec2 last = ShownOwn();
    Frames(200, [&] {
        const Vec2 step = ShownOwn() - std::exchange(last, ShownOwn());
        ASSERT_GT(step.x, 0);
        ASSERT_LE(Length(step), 5.01F);
    });
    client.Steer({}, 0);
    Frames(11);
    const Vec2 predicted = ShownOwn();
    Frames(40);
    EXPECT_EQ(predicted, GetScene().Find(client.Name()).Position());
    EXPECT_LT(predicted.y, -100);
}

TEST_F(Clients, ASmallCorrectionGlidesAndALargeOneJumps) {
    const auto longestStep = [&](float x) {
        GetScene().Find(client.Name()).SetPosition({x, 0});
        float longest = 0;
        Vec2 last = ShownOwn();
        Frames(120, [&] { longest = std::max(longest, Length(ShownOwn() - std::exchange(last, ShownOwn()))); });
        EXPECT_NEAR(ShownOwn().x, x, 0.1);
        return longest;
    };
    EXPECT_LT(longestStep(100), 10);
    EXPECT_GT(longestStep(5000), 4000);
}

TEST_F(Clients, OthersGlideBetweenSnapshots) {
    const GameObject cart = GetScene().Create("cart");
    cart.Add(Networked{"Cart"});
    cart.Add(Rigidbody{.velocity = {300, 0}});
    std::uint32_t id = 0;
    client.callbacks.onThingEntered = [&](const Thing& thing) { id = thing.id; };
    Frames(50);
    Vec2 last = Shown(id);
    Frames(100, [&] { ASSERT_NEAR((Shown(id) - std::exchange(last, Shown(id))).x, 3, 0.5); });
}

TEST_F(Clients, PingsGiveTheRoundTripAndTheServersClock) {
    Frames(300);
    EXPECT_NEAR(ToMilliseconds(client.RoundTrip()), 155, 10);
    EXPECT_NEAR(ToMilliseconds(client.ServerTime() - clock.WallNow()), 0, 10);
}

TEST_F(Clients, AKickEndsTheConnectionOnceWithItsReason) {
    int left = 0;
    client.callbacks.onThingLeft = [&](const Thing&) { ++left; };
    server->KickPlayer(client.Id(), "bye");
    Frames(30);
    EXPECT_THAT(endings, ElementsAre("bye"));
    EXPECT_EQ(left, 1);
    EXPECT_FALSE(client.Room());
}

TEST_F(Clients, ADroppedConnectionIsResumedByItself) {
    const PlayerId id = client.Id();
    const Entity avatar = GetScene().Find(client.Name()).Id();
    int drops = 0;
    client.callbacks.onReconnecting = [&](const std::string&) { ++drops; };
    wire.SetFailureChance(1);
    wire.ResetConnections();
    Frames(200);
    EXPECT_FALSE(client.Room());
    wire.SetFailureChance(0);
    Frames(300);
    EXPECT_EQ(drops, 1);
    EXPECT_EQ(client.Id(), id);
    EXPECT_EQ(GetScene().Find(client.Name()).Id(), avatar);
    EXPECT_THAT(endings, IsEmpty());
}

TEST_F(Clients, AGuestWhoWasAwayTooLongIsTold) {
    wire.SetFailureChance(1);
    wire.ResetConnections();
    Frames(20);
    clock.Advance(31s);
    Settle();
    wire.SetFailureChance(0);
    Frames(300);
    EXPECT_THAT(endings, ElementsAre(HasSubstr("nothing to resume")));
}

TEST_F(Clients, ARequestThatCannotWaitForTheWelcomeIsRefused) {
    std::vector<std::uint32_t> refused;
    client.callbacks.onRefused = [&](std::uint32_t request, Reason, const std::string&) { refused.push_back(request); };
    client.Connect({{"127.0.0.1", server->Address().Port()}});
    for (int waiting = 0; waiting < 256; ++waiting) client.ListRooms();
    const std::uint32_t oneTooMany = client.Join({"yard"});
    EXPECT_THAT(refused, IsEmpty());
    client.Poll();
    EXPECT_THAT(refused, ElementsAre(oneTooMany));
}

TEST_F(Clients, ARequestThatIsOpenWhenTheLineDropsIsRefusedOnce) {
    std::vector<std::pair<std::uint32_t, Reason>> refused;
    client.callbacks.onRefused = [&](std::uint32_t request, Reason reason, const std::string&) {
        refused.emplace_back(request, reason);
    };
    const std::uint32_t request = client.ListRooms();
    wire.ResetConnections();
    Frames(100);
    EXPECT_THAT(refused, ElementsAre(std::pair(request, Reason::ConnectionLost)));
    EXPECT_TRUE(client.Room());
}

TEST_F(Clients, ACallbackMayDisconnectAndConnectAgain) {
    const PlayerId first = client.Id();
    client.callbacks.onSnapshot = [&] { client.Connect({{"127.0.0.1", server->Address().Port()}}); };
    Frames(40);
    EXPECT_NE(client.Id(), first);
    EXPECT_THAT(endings, IsEmpty());
}

using RealClients = PlayTest;

TEST_F(RealClients, PlayOverLoopbackFromCodeWithoutExceptions) {
    config.port = 0;
    server = std::make_unique<Server>(env, config);
    StartWith(Yard());
    EXPECT_TRUE(ConnectsWithoutExceptions(server->Address().Port(), [&] {
        server->GetNetwork().Turn(1ms);
        if (!scenes.empty()) clock.Advance(5ms);
        server->Jobs().RunReady();
    }));
}

TEST_F(RealClients, AFailureToConnectComesThroughPoll) {
    config.port = 0;
    server = std::make_unique<Server>(env, config);
    Start();
    const std::uint16_t closedPort = server->Address().Port();
    server.reset();

    Client client;
    std::string ending;
    client.callbacks.onDisconnected = [&](Reason, const std::string& text) { ending = text; };
    client.Connect({{"127.0.0.1", closedPort}});
    ASSERT_TRUE(WaitUntil([&] {
        client.Poll();
        return !ending.empty();
    }));
    EXPECT_THAT(ending, HasSubstr("connect_failed"));
}

}  // namespace
}  // namespace tickroom::test
