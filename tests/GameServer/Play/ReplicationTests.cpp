#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>

#include "GameServer/Host/Player.h"
#include "GameServer/Replication/Rewind.h"
#include "GameServer/Room/RoomCommands.h"
#include "GameServer/Scene/PlayerInput.h"
#include "ServerCore/Base/Frame.h"
#include "Tickroom.pb.h"
#include "tests/GameServer/Play/PlayFixture.h"

namespace tickroom::test {
namespace {

class Replication : public PlayTest {
protected:
    GameObject Put(const Peer& peer, const std::string& kind, Vec2 position) {
        const GameObject object = SceneOf(peer).Create(kind, position);
        object.Add(Networked{kind});
        return object;
    }
};

TEST_F(Replication, EachInputIsOneStepAndIsAcknowledged) {
    StartWith(Yard());
    Peer& peer = Enter();
    SceneOf(peer).Create("wall", {140, 0}).Add<BoxCollider>();
    Tick();
    for (const float expected : {25.0F, 50.0F, 59.95F}) {
        peer.Walk(1000, 0);
        Tick();
        EXPECT_NEAR(peer.Position().x, expected, 0.001);
    }
    EXPECT_EQ(peer.GetWorld().LastInput(), 3U);
    EXPECT_EQ(peer.FindKind("Avatar")->X(), 60);
}

TEST_F(Replication, MoreOrLongerInputsBuyNoSpeed) {
    StartWith(Yard());
    Peer& cheat = Enter();
    const std::uint32_t began = cheat.GetWorld().Tick();
    std::uint32_t last = 0;
    for (int tick = 0; tick < 40; ++tick) {
        for (int extra = 0; extra < 9; ++extra) last = cheat.SendRaw({.moveX = 2'000'000'000});
        Tick();
    }
    EXPECT_LE(cheat.Position().x, 25.0F * static_cast<float>(cheat.GetWorld().Tick() - began + 1));
    EXPECT_GE(cheat.GetWorld().LastInput(), last - 1);
}

TEST_F(Replication, InputsThatWereHeldUpAreMadeUpFor) {
    StartWith(Yard());
    Peer& peer = Enter();
    Tick(5);
    for (int input = 0; input < 6; ++input) peer.Walk(0, 1000);
    Tick();
    EXPECT_EQ(peer.Position().y, 150);
}

TEST_F(Replication, WhatStandsStillCostsNothingAndAStepFourBytes) {
    wiring = Wiring::Plain;
    StartWith(Yard());
    Peer& peer = Enter();
    Tick();
    const std::size_t empty = peer.lastSnapshotBytes;
    const GameObject cart = Put(peer, "Cart", {});
    for (int count = 0; count < 50; ++count) Put(peer, "Rock", {10, 10});
    Tick(2);
    EXPECT_EQ(peer.lastSnapshotBytes, empty);
    cart.SetPosition({20, -20});
    Tick();
    EXPECT_EQ(peer.lastSnapshotBytes, empty + 2 + 4);
}

TEST_F(Replication, PackedAnEvenMotionCostsFourBitsAndStandingStillNothing) {
    StartWith(Yard());
    Peer& peer = Enter();
    Tick();
    const std::size_t empty = peer.lastSnapshotBytes;
    for (int count = 0; count < 50; ++count) Put(peer, "Rock", {10, 10});
    Tick(2);
    EXPECT_EQ(peer.lastSnapshotBytes, empty);
    for (int count = 0; count < 20; ++count) Put(peer, "Cart", {}).Add(Rigidbody{.velocity = {100, -200}});
    Tick(5);
    // The rest is the field's tag and size, the busy numbers, and the first cart's id.
    EXPECT_LE(peer.lastSnapshotBytes, empty + 20 / 2 + 5);
}

TEST_F(Replication, AThingLeavesTheViewLaterThanItEnters) {
    StartWith(Yard());
    Peer& peer = Enter();
    const GameObject rock = Put(peer, "Rock", {});
    std::string seen;
    for (const float x : {1600.0F, 1499.0F, 1649.0F, 1651.0F, 1600.0F}) {
        rock.SetPosition({x, 0});
        Tick();
        seen += peer.FindKind("Rock") ? 'y' : 'n';
    }
    EXPECT_EQ(seen, "nyynn");
}

TEST_F(Replication, PastTheBudgetNearThingsGoFirstAndAllArriveInTheEnd) {
    RoomType type = Yard();
    type.view.budgetBytes = 200;
    StartWith(type);
    Peer& peer = Enter();
    for (int index = 100; index > 0; --index) Put(peer, "Rock", {10 * static_cast<float>(index), 0});
    Tick();
    EXPECT_TRUE(peer.GetWorld().IsPartial());
    EXPECT_LT(peer.lastSnapshotBytes, 250U);
    const auto count = static_cast<float>(peer.GetWorld().Things().size());
    for (const Thing& thing : peer.GetWorld().Things()) EXPECT_LT(thing.X(), 10 * count);
    Tick(20);
    EXPECT_EQ(peer.GetWorld().Things().size(), 101U);
}

TEST_F(Replication, EventsReachTheirAudience) {
    struct Shout {
        Entity source;
        std::string words;
    };
    struct Hint {
        Entity to;
    };
    Define().Replication().AddEvent<Shout>("Shout", {{"source", &Shout::source}, {"words", &Shout::words}},
                                           {.about = &Shout::source});
    Define().Replication().AddEvent<Hint>("Hint", {}, {.to = &Hint::to});
    StartWith(Yard());
    Peer& near = Enter();
    Peer& far = Enter();
    AvatarOf(far).SetPosition({9000, 0});
    const GameObject bomb = Put(near, "Bomb", {});
    Tick();
    const std::uint32_t id = near.FindKind("Bomb")->id;
    std::string heard;
    near.callbacks.onEvent = [&](const Record& event) {
        heard += fmt::format("{} {}", event.Number("source"), event.Text("words"));
    };

    World& world = SceneOf(near).GetWorld();
    world.Send(Shout{bomb.Id(), "쾅\xFF"});
    bomb.Destroy();
    world.Send(Hint{AvatarOf(far).Id()});
    world.Send(SendPacket{AvatarOf(far).Id(), SendBuffer::Create(4, [](MutableBytes out) {
                              FrameHeader{4, 2000}.Write(out);
                          })});
    Tick();
    EXPECT_THAT(heard, testing::StartsWith(fmt::format("{} 쾅\\x", id)));
    EXPECT_THAT(far.Heard(), ElementsAre("packet 2000", "event Hint"));
}

TEST_F(Replication, AClientThatDoesNotReadGetsFewerSnapshotsBeforeItIsClosed) {
    wiring = Wiring::Plain;
    config.limits.maxQueuedBytes = 65'535;
    StartWith(Yard());
    Peer& healthy = Enter();
    Peer& slow = Enter();
    for (int count = 0; count < 300; ++count) Put(healthy, "Mote", {}).Add(Rigidbody{.velocity = {10, 10}});
    slow.isStalled = true;
    Tick(60);
    slow.isStalled = false;
    Tick(2);
    EXPECT_LT(slow.snapshots, 30U);
    EXPECT_EQ(slow.GetWorld().Tick(), healthy.GetWorld().Tick());
    EXPECT_EQ(slow.FindKind("Mote")->numbers, healthy.FindKind("Mote")->numbers);

    slow.isStalled = true;
    for (int tick = 0; tick < 600 && counters["closes.send_queue_full"].Value() == 0; ++tick) Tick();
    EXPECT_EQ(counters["closes.send_queue_full"].Value(), 1U);
    EXPECT_TRUE(healthy.IsConnected());
}

TEST_F(Replication, AClientWhosePictureLagsGetsFewerSnapshots) {
    StartWith(Yard());
    Peer& peer = Enter();
    Tick(40);
    const std::size_t before = peer.snapshots;
    peer.SendRaw({.viewTick = 5});
    Tick(16);
    EXPECT_EQ(peer.snapshots - before, 4U);
}

TEST_F(Replication, AShotMeetsItsTargetWhereTheShooterSawItUpToTheCap) {
    StartWith(Yard());
    Peer& peer = Enter();
    const GameObject runner = Put(peer, "Runner", {500, 0});
    runner.Add(CircleCollider{10});
    runner.Add(Rigidbody{.velocity = {0, 2000}});
    runner.Add<Rewindable>();
    Tick(20);

    // Whether a shot at where it was so many ticks ago hits, from a player who says that they saw just that.
    const auto hits = [&](float ticksAgo) {
        const Vec2 target = runner.Position() - Vec2{0, 100 * ticksAgo};
        const float seen = static_cast<float>(peer.GetWorld().Tick()) - ticksAgo;
        peer.SendRaw({.viewTick = static_cast<std::uint32_t>(seen),
                      .viewFraction = static_cast<std::uint32_t>(std::fmod(seen, 1.0F) * 256)});
        bool hit = false;
        SceneOf(peer).Systems().Add({.name = "Shoot", .once = true}, [&](World&) {
            hit = RaycastAsSeenBy(AvatarOf(peer), {0, target.y}, {1, 0}, 1000).has_value();
        });
        Tick();
        return hit;
    };
    EXPECT_TRUE(hits(0));
    EXPECT_TRUE(hits(3.5F));
    EXPECT_TRUE(hits(8));
    EXPECT_FALSE(hits(9));
    SceneOf(peer).Create("wall", {200, 0}).Add(BoxCollider{{10, 1e5F}});
    SceneOf(peer).Systems().Add({.name = "Check", .once = true}, [&](World&) {
        EXPECT_EQ(RaycastAsSeenBy(AvatarOf(peer), {0, runner.Position().y - 900}, {1, 0}, 1000).value().object.Name(),
                  "wall");
    });
    Tick();
}

// Stands for a generated handler.
struct OwnHandler {
    static constexpr std::array<PacketInfo, 1> kPackets{{{2000, "C_RENAME"}}};
    static DispatchResult Dispatch(GameSession& session, std::uint16_t id, ConstBytes /*body*/) {
        if (id != 2000) return DispatchResult::UnknownId;
        wire::S_LEFT message;
        message.set_text("new tag");
        EXPECT_TRUE(session.Get<Player>().PostToRoom(message));
        return DispatchResult::Handled;
    }
};

TEST_F(Replication, AGamesOwnPacketReachesItsRoom) {
    RoomType type = Yard();
    type.OnMessage<wire::S_LEFT>([](GameObject avatar, const wire::S_LEFT& message) { avatar.SetTag(message.text()); });
    Define();
    server->AddPackets<OwnHandler>();
    StartWith(type);
    Peer& peer = Enter();
    peer.SendPacket(SendBuffer::Create(4, [](MutableBytes out) { FrameHeader{4, 2000}.Write(out); }));
    Tick();
    EXPECT_EQ(AvatarOf(peer).Tag(), "new tag");
}

}  // namespace
}  // namespace tickroom::test
