// How the client library times its picture and its inputs on an uneven network.

#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>

#include "Tools/Client/Client.h"
#include "tests/GameServer/Play/DelayedTransport.h"
#include "tests/GameServer/Play/PlayFixture.h"

namespace tickroom::test {
namespace {

constexpr Duration kFrame = 5ms;

class Jitter : public PlayTest {
protected:
    Jitter() { StartWith(Yard()); }

    void TearDown() override {
        client.reset();
        PlayTest::TearDown();
    }

    void Play(Duration roundTrip, Duration jitter, bool adapts) {
        client.reset();
        auto owned = std::make_unique<DelayedTransport>(server->GetNetwork(), roundTrip);
        transport = owned.get();
        transport->jitter = jitter;
        client = std::make_unique<Client>(std::move(owned));
        client->Connect({.server = {"127.0.0.1", server->Address().Port()}, .adaptsToJitter = adapts});
        client->Join({.type = "yard", .mode = RoomRequest::Mode::Create});
        client->Steer({1, 0}, 0);
        Run(4s, [] {});
    }

    void Run(Duration length, const std::function<void()>& look) {
        for (; length > 0s; length -= kFrame) {
            clock.Advance(kFrame);
            client->Poll();
            look();
            for (int turn = 0; turn < 6; ++turn) {
                server->GetNetwork().Turn();
                server->Jobs().RunReady();
            }
        }
    }

    // In five seconds, how many frames show a cart that rolls evenly as standing still.
    int FrozenFrames() {
        const GameObject cart = scenes.at(client->Room().value().id)->Create("cart");
        cart.Add(Networked{.kind = "Cart", .isEverywhere = true});
        cart.Add(Rigidbody{.velocity = {300, 0}});
        std::uint32_t id = 0;
        client->callbacks.onThingEntered = [&](const Thing& thing) { id = thing.id; };
        Run(1s, [] {});
        int frozen = 0;
        float last = 0;
        Run(5s, [&] {
            const float shown = client->PlacementOf(*client->GetWorld().Find(id)).position.x;
            frozen += shown == last ? 1 : 0;
            last = shown;
        });
        return frozen;
    }

    // In three seconds, how many ticks moved the player by more or less than one step.
    int UnevenTicks() {
        const GameObject avatar = scenes.at(client->Room().value().id)->Find(client->Name());
        int uneven = 0;
        for (int tick = 0; tick < 60; ++tick) {
            const float before = avatar.Position().x;
            Run(50ms, [] {});
            uneven += std::abs(avatar.Position().x - before - 25) > 1 ? 1 : 0;
        }
        return uneven;
    }

    DelayedTransport* transport = nullptr;
    std::unique_ptr<Client> client;
};

TEST_F(Jitter, ThePictureFallsBehindUntilItStopsFreezingAndCatchesUpAfterwards) {
    Play(80ms, 180ms, false);
    const int withFixedDelay = FrozenFrames();
    EXPECT_GT(withFixedDelay, 30);

    Play(80ms, 180ms, true);
    EXPECT_LT(FrozenFrames(), withFixedDelay / 5);
    EXPECT_GT(client->InterpolationTicks(), 2.5);
    transport->jitter = {};
    Run(25s, [] {});
    EXPECT_EQ(client->InterpolationTicks(), 2);
}

// Which round trip makes inputs arrive just at the tick depends on when the client began, so it tries one tick's worth.
TEST_F(Jitter, InputsMoveAwayFromTheServersTick) {
    int withFixedTiming = 0;
    int adapted = 0;
    for (Duration roundTrip = 60ms; roundTrip < 110ms; roundTrip += 10ms) {
        Play(roundTrip, 15ms, false);
        withFixedTiming += UnevenTicks();
        Play(roundTrip, 15ms, true);
        adapted += UnevenTicks();
    }
    EXPECT_GT(withFixedTiming, 15);
    EXPECT_LT(adapted, withFixedTiming / 5);
}

}  // namespace
}  // namespace tickroom::test
