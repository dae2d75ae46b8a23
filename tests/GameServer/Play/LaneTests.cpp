// The UDP lane between a real server and real clients, on the fake network.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "GameServer/Host/Detail/LanePacer.h"
#include "Tickroom.pb.h"
#include "tests/GameServer/Play/PlayFixture.h"

namespace tickroom::test {
namespace {

using tickroom::detail::FakeDatagram;

struct Bell {
    Entity ringer;
};

class Lanes : public PlayTest {
protected:
    Lanes() {
        wiring = Wiring::Lane;
        wire.SetDatagramFilter([this](const FakeDatagram& datagram) {
            const bool goesUp = datagram.to.Port() == server->Address().Port();
            (goesUp ? up : down).push_back(datagram);
            return !(goesUp ? blocksUp : blocksDown);
        });
    }

    void TearDown() override {
        wire.SetDatagramFilter({});
        PlayTest::TearDown();
    }

    Peer& StartPlaying() {
        Define().Replication().AddEvent<Bell>("Bell", {{"ringer", &Bell::ringer}});
        StartWith(Yard());
        Peer& peer = Enter();
        Play(peer, 5);
        return peer;
    }

    // Returns the most ticks in a row that brought no snapshot.
    int Play(Peer& peer, int ticks) {
        int longestGap = 0;
        for (int gap = 0; ticks > 0; --ticks) {
            const std::size_t before = peer.snapshots;
            peer.Walk(1000, 0);
            ++steps;
            Tick();
            gap = peer.snapshots > before ? 0 : gap + 1;
            longestGap = std::max(longestGap, gap);
        }
        return longestGap;
    }

    // Lets the last inputs arrive.
    void ExpectEveryStepTaken(Peer& peer) {
        Tick(8);
        EXPECT_EQ(peer.Position().x, 25.0F * static_cast<float>(steps));
    }

    std::uint64_t Count(const char* counter) { return counters[counter].Value(); }

    std::vector<FakeDatagram> up;
    std::vector<FakeDatagram> down;
    bool blocksUp = false;
    bool blocksDown = false;
    int steps = 0;
};

TEST_F(Lanes, PlayBeginsOnTheSessionAndThenLeavesItSilent) {
    config.limits.idleTimeout = 1s;
    StartWith(Yard());
    Peer& peer = Enter();
    EXPECT_FALSE(peer.IsOnUdp());
    Play(peer, 5);
    EXPECT_TRUE(peer.IsOnUdp());

    up.clear();
    down.clear();
    const std::uint64_t before = Count("bytes.received");
    EXPECT_EQ(Play(peer, 60), 0);
    std::size_t datagramBytes = 0;
    for (const auto* list : {&up, &down}) {
        EXPECT_EQ(list->size(), 60U);
        for (const FakeDatagram& datagram : *list) datagramBytes += datagram.bytes.size();
    }
    EXPECT_EQ(Count("bytes.received") - before, datagramBytes);
    EXPECT_TRUE(peer.IsConnected());
    ExpectEveryStepTaken(peer);
}

TEST_F(Lanes, AServerWithoutUdpOffersNone) {
    config.udpPort = kNoPort;
    Peer& peer = StartPlaying();
    EXPECT_FALSE(peer.IsOnUdp());
    EXPECT_THAT(up, IsEmpty());
    ExpectEveryStepTaken(peer);
}

TEST_F(Lanes, APortOfAnotherNumberIsNamedInTheWelcome) {
    config.udpPort = 4242;
    EXPECT_TRUE(StartPlaying().IsOnUdp());
    EXPECT_EQ(down.front().to.Port(), 4242);
}

TEST_F(Lanes, NoInputIsLostWithItsDatagram) {
    Peer& peer = StartPlaying();
    wire.SetDatagramFaults({.lossChance = 0.1, .repeatChance = 0.2, .reorderChance = 0.1});
    Play(peer, 200);
    ExpectEveryStepTaken(peer);
}

TEST_F(Lanes, ANetworkThatNeverPassesUdpCostsNoSnapshot) {
    blocksDown = true;
    Peer& peer = StartPlaying();
    EXPECT_EQ(Play(peer, 100), 0);
    EXPECT_FALSE(peer.IsOnUdp());
    ExpectEveryStepTaken(peer);
    // Only challenges have gone to an address that has not answered, and none was longer than what asked for it.
    EXPECT_LE(down.size(), up.size());
    for (const FakeDatagram& datagram : down) EXPECT_LT(datagram.bytes.size(), 32U);
}

TEST_F(Lanes, ABlockInEitherDirectionFallsBackAndLaterRecovers) {
    Peer& peer = StartPlaying();
    for (bool* blocks : {&blocksUp, &blocksDown}) {
        ASSERT_TRUE(peer.IsOnUdp());
        *blocks = true;
        EXPECT_LE(Play(peer, 20), 5);
        EXPECT_FALSE(peer.IsOnUdp());
        *blocks = false;
        EXPECT_EQ(Play(peer, 60), 0);
    }
    EXPECT_TRUE(peer.IsOnUdp());
    EXPECT_EQ(Count("lanes.fallbacks"), 2U);
    ExpectEveryStepTaken(peer);
}

TEST_F(Lanes, APathThatPassesOnlyChallengesIsTriedLessAndLessOften) {
    Peer& peer = StartPlaying();
    wire.SetDatagramFilter([&](const FakeDatagram& it) { return it.bytes.size() < 32 || it.to == server->Address(); });
    Play(peer, 400);
    EXPECT_EQ(Count("lanes.fallbacks"), 5U);
    ExpectEveryStepTaken(peer);
}

TEST_F(Lanes, ItFollowsAClientToANewAddress) {
    Peer& peer = StartPlaying();
    const NetAddress before = down.back().to;
    peer.ChangeAddress();
    EXPECT_LE(Play(peer, 10), 1);
    EXPECT_NE(down.back().to, before);
    EXPECT_TRUE(peer.IsOnUdp());
    EXPECT_EQ(Count("lanes.moved"), 1U);
    EXPECT_EQ(Count("lanes.fallbacks"), 0U);
    ExpectEveryStepTaken(peer);
}

TEST_F(Lanes, ForgedReplayedAndTruncatedDatagramsChangeNothingAndGetNoAnswer) {
    Peer& peer = StartPlaying();
    // These two never arrive, so their numbers are still open.
    blocksUp = blocksDown = true;
    Play(peer, 1);
    blocksUp = blocksDown = false;
    const NetAddress stranger = NetAddress::Resolve("127.0.0.9", 999);
    std::vector<FakeDatagram> bad;
    for (const auto* list : {&up, &down}) {
        for (std::size_t index = 0; index + 1 < list->size(); ++index)
            bad.push_back({stranger, (*list)[index].to, (*list)[index].bytes});
        const auto& [from, to, bytes] = list->back();
        for (std::size_t size = 0; size < bytes.size(); ++size) {
            bad.push_back({from, to, bytes.substr(0, size)});
            bad.push_back({stranger, to, bytes});
            bad.back().bytes[size] ^= static_cast<char>(1 << size % 8);
        }
        bad.push_back({from, to, bytes + "!"});
        // Each end's own datagram, sent back to it.
        bad.push_back({to, from, bytes});
    }
    const std::size_t snapshots = peer.snapshots;
    up.clear();
    down.clear();
    for (const FakeDatagram& datagram : bad) wire.InjectDatagram(datagram);
    Settle();

    EXPECT_THAT(up, IsEmpty());
    EXPECT_THAT(down, IsEmpty());
    EXPECT_EQ(peer.snapshots, snapshots);
    EXPECT_EQ(Count("datagrams.rejected"), std::ranges::count(bad, server->Address(), &FakeDatagram::to));
    EXPECT_EQ(Play(peer, 10), 0);
    EXPECT_TRUE(peer.IsOnUdp());
    ExpectEveryStepTaken(peer);
}

TEST_F(Lanes, ACopyThatArrivesFirstFromElsewhereDrawsNoSnapshotThere) {
    Peer& peer = StartPlaying();
    blocksUp = true;
    Play(peer, 1);
    blocksUp = false;
    const NetAddress stranger = NetAddress::Resolve("127.0.0.9", 999);
    wire.InjectDatagram({stranger, up.back().to, up.back().bytes});
    EXPECT_EQ(Play(peer, 10), 0);
    EXPECT_EQ(std::ranges::count(down, stranger, &FakeDatagram::to), 1);
    EXPECT_EQ(Count("lanes.moved"), 0U);
}

TEST_F(Lanes, AResumeHasNewKeysAndTheOldOnesOpenNothing) {
    config.resumeGrace = 30s;
    Peer& peer = StartPlaying();
    blocksUp = true;
    Play(peer, 1);
    blocksUp = false;
    const FakeDatagram unseen = up.back();
    peer.Abort(CloseReason::Requested);
    Settle();
    peer.isStalled = true;

    Peer& resumed = Connect({.method = "resume", .secret = peer.ResumeToken()});
    Play(resumed, 5);
    EXPECT_TRUE(resumed.IsOnUdp());
    wire::S_WELCOME first;
    wire::S_WELCOME second;
    ASSERT_TRUE(first.ParseFromString(peer.welcome) && second.ParseFromString(resumed.welcome));
    EXPECT_EQ(first.lane().id(), second.lane().id());
    EXPECT_NE(first.lane().client_key(), second.lane().client_key());
    EXPECT_NE(first.lane().server_key(), second.lane().server_key());
    wire.InjectDatagram(unseen);
    Settle();
    EXPECT_EQ(Count("datagrams.rejected"), 1U);
}

TEST_F(Lanes, ADatagramOfTheLastRoomIsNotTakenInTheNext) {
    Peer& peer = StartPlaying();
    Play(peer, 20);
    blocksDown = true;
    Play(peer, 1);
    blocksDown = false;
    const FakeDatagram late = down.back();
    peer.Join({.type = "yard", .mode = RoomRequest::Mode::Create});
    Tick(3);
    const std::uint32_t tick = peer.GetWorld().Tick();
    wire.InjectDatagram(late);
    Settle();
    EXPECT_EQ(peer.GetWorld().Tick(), tick);
    EXPECT_EQ(Play(peer, 20), 0);
    EXPECT_TRUE(peer.IsOnUdp());
    EXPECT_EQ(Count("lanes.fallbacks"), 0U);
}

TEST_F(Lanes, AnEventWaitsForItsSnapshotOrALaterOne) {
    Peer& peer = StartPlaying();
    std::vector<std::string> ringers;
    peer.callbacks.onEvent = [&](const Record& bell) {
        const Thing* ringer = peer.GetWorld().Find(static_cast<std::uint32_t>(bell.Integer("ringer")));
        ringers.push_back(ringer ? ringer->Kind() : "nobody");
    };
    const auto ring = [&](const char* kind) {
        const GameObject ringer = SceneOf(peer).Create(kind);
        ringer.Add(Networked{kind});
        SceneOf(peer).GetWorld().Send(Bell{ringer.Id()});
        return ringer;
    };
    blocksDown = true;
    ring("Cow");
    Play(peer, 2);
    EXPECT_THAT(ringers, IsEmpty());
    blocksDown = false;
    Play(peer, 1);
    EXPECT_THAT(ringers, ElementsAre("Cow"));

    // One that comes after its thing's id has passed to another does not name that.
    peer.isSessionHeldUp = true;
    const GameObject goat = ring("Goat");
    Play(peer, 1);
    const std::uint32_t id = peer.FindKind("Goat")->id;
    goat.Destroy();
    Play(peer, 2);
    SceneOf(peer).Create("stone").Add(Networked{"Stone"});
    Play(peer, 1);
    ASSERT_EQ(peer.FindKind("Stone")->id, id);
    peer.isSessionHeldUp = false;
    Play(peer, 1);
    EXPECT_THAT(ringers, ElementsAre("Cow", "nobody"));
}

TEST_F(Lanes, EachDatagramOfALargeSnapshotCountsByItself) {
    Peer& peer = StartPlaying();
    for (int count = 0; count < 12; ++count) SceneOf(peer).Create("sign").Add(Networked{std::string(250, 's')});
    int parts = 0;
    wire.SetDatagramFilter([&](const FakeDatagram& it) { return it.to == server->Address() || ++parts != 2; });
    Play(peer, 1);
    EXPECT_GE(parts, 3);
    EXPECT_TRUE(peer.GetWorld().IsPartial());
    EXPECT_THAT(peer.GetWorld().Things().size(), testing::AllOf(testing::Gt(6U), testing::Lt(13U)));

    Play(peer, 1);
    EXPECT_FALSE(peer.GetWorld().IsPartial());
    EXPECT_EQ(peer.GetWorld().Things().size(), 13U);
}

TEST_F(Lanes, AClientThatGetsOnlyPartsOfSnapshotsIsSentAWholeOneOnTheSession) {
    Peer& peer = StartPlaying();
    for (int count = 0; count < 12; ++count) SceneOf(peer).Create("sign").Add(Networked{std::string(250, 's')});
    TimePoint passedAt;
    wire.SetDatagramFilter([&](const FakeDatagram& it) {
        return it.to == server->Address() || std::exchange(passedAt, clock.Now()) != clock.Now();
    });
    Play(peer, 34);
    EXPECT_EQ(peer.GetWorld().Things().size(), 13U);
    EXPECT_FALSE(peer.GetWorld().IsPartial());
}

TEST_F(Lanes, AnInputThatIsLateOnTheSessionIsNotOvertakenByTheFirstDatagram) {
    StartWith(Yard());
    Peer& peer = Enter();
    peer.losesWhatItSends = true;
    Play(peer, 8);
    EXPECT_TRUE(peer.IsOnUdp());
    ExpectEveryStepTaken(peer);
}

TEST_F(Lanes, DatagramsAreChargedAsPacketsAre) {
    config.limits.packetsPerSecond = 50;
    config.limits.packetBurst = 50;
    Peer& peer = StartPlaying();
    for (int count = 0; count < 60; ++count) peer.Walk(0, 0);
    Settle();
    EXPECT_GE(Count("packets.too_fast"), 10U);
}

// A path with that round trip, which loses one datagram in so many. Returns the snapshots of its last second.
int RunPacer(tickroom::detail::LanePacer& pacer, TimePoint& now, std::uint64_t& number, Duration trip, int oneLostIn) {
    tickroom::detail::DatagramWindow applied;
    int snapshots = 0;
    for (int tick = 0; tick < 300; ++tick, now += 50ms) {
        if (pacer.Plan(50ms).route == tickroom::detail::SnapshotLane::Route::Skip) continue;
        snapshots += tick >= 280 ? 1 : 0;
        pacer.NoteSent(++number, now);
        if (number % oneLostIn == 0) continue;
        applied.Add({number});
        pacer.NoteAcknowledged(applied, now + trip);
    }
    return snapshots;
}

TEST(LanePacer, ItBacksOffForHeavyLossOrAQueueAndNotForARadiosLoss) {
    tickroom::detail::LanePacer pacer;
    TimePoint now(1h);
    std::uint64_t number = 0;
    pacer.Restart(80ms, now);
    EXPECT_EQ(RunPacer(pacer, now, number, 80ms, 15), 20);
    EXPECT_FALSE(pacer.IsSlowed());
    EXPECT_LE(RunPacer(pacer, now, number, 80ms, 2), 7);
    EXPECT_EQ(RunPacer(pacer, now, number, 80ms, 1000), 20);
    EXPECT_LE(RunPacer(pacer, now, number, 500ms, 1000), 7);
    EXPECT_LT(pacer.Plan(50ms).budgetBytes, 1000U);
}

TEST(LanePacer, AClientsWaitForItsNextInputIsNoQueue) {
    tickroom::detail::LanePacer pacer;
    TimePoint now(1h);
    pacer.Restart(1ms, now);
    for (std::uint64_t number = 1; number < 60; ++number, now += 500ms) {
        pacer.Plan(500ms);
        pacer.NoteSent(number, now);
        pacer.NoteAcknowledged({number, ~std::uint64_t{0}}, now + 450ms);
    }
    EXPECT_FALSE(pacer.IsSlowed());
}

}  // namespace
}  // namespace tickroom::test
