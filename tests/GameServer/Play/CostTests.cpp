// What one client can make the server do, and that its neighbours can still play.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <numeric>
#include <string>
#include <vector>

#include "tests/GameServer/Play/PlayFixture.h"

namespace tickroom::test {
namespace {

using testing::Contains;
using testing::Each;
using testing::StartsWith;

class Costs : public PlayTest {
protected:
    Costs() {
        config.resumeGrace = 30s;
        ComeFrom("192.0.2.1");
    }

    void Open() {
        RoomType yard = Yard();
        yard.options = {{"weight", "1"}, {"label", ""}};
        yard.emptyTimeout = 10s;
        yard.weigh = [](const Options& options) { return std::stoul(options.at("weight")); };
        StartWith(yard);
    }

    void ComeFrom(const std::string& host) { wire.SetPeerAddress(NetAddress::Parse(host).value()); }

    void Drop(Peer& peer) {
        peer.Disconnect(CloseReason::Requested);
        Settle();
    }

    std::string OpenRoom(Peer& peer, const Options& options = {}) {
        peer.Join({"yard", options, RoomRequest::Mode::Create});
        Settle();
        return peer.Heard().at(0);
    }

    // How many of them get through.
    std::ptrdiff_t Whisper(Peer& peer, int lines, const std::string& text = "psst") {
        for (int line = 0; line < lines; ++line) peer.Say(text, ChatScope::Whisper, peer.Name());
        Settle();
        return std::ranges::count_if(peer.Heard(), [](const std::string& it) { return !it.starts_with("refused"); });
    }
};

TEST_F(Costs, ReconnectingRenewsNoBurstAndANeighbourHasTheirOwn) {
    Open();
    Peer& first = Connect();
    EXPECT_EQ(Whisper(first, 25), 20);
    EXPECT_EQ(Whisper(Connect(), 25), 20);
    Drop(first);
    Peer& again = Connect();
    EXPECT_EQ(Whisper(again, 25), 0);
    Drop(again);

    ComeFrom("192.0.2.2");
    EXPECT_EQ(Whisper(Connect({"resume", {}, again.ResumeToken()}), 25), 0);
}

TEST_F(Costs, ChatIsChargedByItsEscapedSize) {
    Open();
    Peer& peer = Connect();
    EXPECT_EQ(Whisper(peer, 20, std::string(1000, '\1')), 20);
    clock.Advance(3s);
    EXPECT_EQ(Whisper(peer, 12, std::string(1000, '\1')), 2);
}

TEST_F(Costs, RoomsAreChargedToTheirAddressUntilTheyCloseAndAnOrdinaryJoinStillWorks) {
    config.budgets.roomsPerAddress = 25;
    Open();
    for (int room = 0; room < 3; ++room) {
        Peer& hoarder = Connect();
        EXPECT_EQ(OpenRoom(hoarder, {{"weight", "10"}}), "joined yard");
        Drop(hoarder);
    }
    Peer& neighbour = Connect();
    EXPECT_THAT(OpenRoom(neighbour), HasSubstr("opened from your address"));
    neighbour.Join({"yard", {{"weight", "1"}}});
    Settle();
    EXPECT_THAT(neighbour.Heard(), ElementsAre("joined yard"));
    ComeFrom("192.0.2.2");
    EXPECT_EQ(OpenRoom(Connect()), "joined yard");

    for (const Duration wait : {31s, 11s}) {
        clock.Advance(wait);
        Tick();
    }
    EXPECT_EQ(OpenRoom(neighbour), "joined yard");
}

TEST_F(Costs, OnePlayerOpensOnlySoManyRoomsAndSoFast) {
    config.budgets.roomsPerPlayer = 2;
    Open();
    Peer& peer = Connect();
    OpenRoom(peer);
    OpenRoom(peer);
    EXPECT_THAT(OpenRoom(peer), HasSubstr("that you opened"));

    std::vector<std::string> answers;
    for (int visit = 0; visit < 5; ++visit) {
        Peer& visitor = Connect();
        answers.push_back(OpenRoom(visitor, {{"weight", "100"}}));
        Drop(visitor);
    }
    EXPECT_EQ(answers[3], "joined yard");
    EXPECT_THAT(answers[4], HasSubstr("opening rooms too fast"));
}

TEST_F(Costs, ListsAreChargedByTheRoomAndShowEachChange) {
    config.budgets.listedRoomsPerSecond = 1;
    Open();
    for (int room = 0; room < 4; ++room) OpenRoom(Connect());
    Peer& peer = Connect();
    for (int list = 0; list < 3; ++list) peer.ListRooms();
    Settle();
    EXPECT_THAT(peer.Heard(), ElementsAre(HasSubstr("listing rooms too fast")));

    peer.Join(RoomRequest::ById(peer.listed.at(2).id));
    clock.Advance(3s);
    peer.ListRooms();
    Settle();
    EXPECT_EQ(peer.listed.at(2).players, 2U);
}

TEST_F(Costs, StrangersLongOptionsCannotMakeAListOverflowItsReadersQueue) {
    config.limits.maxQueuedBytes = 65'535;
    config.budgets = {.requestsPerSecond = 0, .roomsOpenedPerSecond = 0, .roomsPerPlayer = 0};
    RoomType yard = Yard();
    for (int option = 0; option < 30; ++option) yard.options[std::to_string(option)] = std::string(256, 'x');
    yard.emptyTimeout = 1h;
    StartWith(yard);
    Peer& peer = Connect();
    for (int room = 0; room < 12; ++room) OpenRoom(peer);
    peer.ListRooms();
    Settle();
    EXPECT_EQ(peer.listed.size(), 5U);
}

TEST_F(Costs, ReservedSeatsAndDroppedGuestsShareABudget) {
    config.budgets.seatsHeldPerSecond = 1;
    Open();
    Peer& host = Connect();
    for (const std::size_t seats : {21, 19, 2}) {
        RoomRequest request{"yard"};
        request.reserveFor.assign(seats, 1);
        host.Join(request);
        Settle();
    }
    EXPECT_THAT(host.Heard(), ElementsAre(HasSubstr("at most 20 seats"), "joined yard", HasSubstr("seats too fast")));

    Drop(host);
    Peer& ghost = Connect();
    Drop(ghost);
    EXPECT_EQ(Connect({"resume", {}, ghost.ResumeToken()}).Id(), 0U);
    EXPECT_EQ(Connect({"resume", {}, host.ResumeToken()}).Id(), host.Id());
}

TEST_F(Costs, AClientThatSendsHugeMapsIsToldAndClosedAndTheNextFromItsAddressPlays) {
    Open();
    Peer& peer = Connect();
    Options filter;
    for (int entry = 0; entry < 4000; ++entry) filter[std::to_string(entry)] = "";
    for (int list = 0; list < 5; ++list) peer.ListRooms("", filter);
    Settle();
    EXPECT_THAT(peer.Heard(), Contains("goodbye: you have sent more bytes than max_bytes_per_second allows"));
    Enter();
}

TEST_F(Costs, ARequestWithTooManyOptionsIsRefusedBeforeItIsParsed) {
    Open();
    Peer& peer = Connect();
    Settle();
    Options options;
    for (int entry = 0; entry < 33; ++entry) options[std::to_string(entry)] = "";
    peer.ListRooms("", options);
    peer.Join({"town", options});
    Settle();
    EXPECT_THAT(peer.Heard(), Contains(HasSubstr("at most 32 options")).Times(2));
    EXPECT_EQ(server->Env().counters["requests.too_many_options"].Value(), 2U);
}

TEST_F(Costs, WhispersCannotGetTheirHearerClosed) {
    config.limits.maxQueuedBytes = 65'535;
    Open();
    Peer& victim = Connect();
    victim.isStalled = true;
    Peer& pest = Connect();
    for (int line = 0; line < 20; ++line) {
        pest.Say(std::string(1000, '\1'), ChatScope::Whisper, victim.Name());
        Settle();
    }
    EXPECT_THAT(pest.Heard(), Contains(HasSubstr("too busy for your line")));
    EXPECT_EQ(server->Sessions().Count(), 2U);
}

TEST_F(Costs, AnAddressMakesOnlySoManyConnections) {
    config.budgets.connectsPerSecond = 1;
    Open();
    for (int visit = 0; visit < 16; ++visit) Drop(Connect());
    EXPECT_EQ(Connect().Id(), 0U);
    EXPECT_THAT(log.Text(), HasSubstr("max_connects_per_second"));
    clock.Advance(1s);
    EXPECT_NE(Connect().Id(), 0U);
}

TEST_F(Costs, ARoomThatAnyoneWouldBeMatchedIntoIsFreeOnlyUpToAPoint) {
    config.limits.maxConnectionsPerAddress = 4;
    config.budgets.roomsPerPlayer = 1;
    RoomType yard = Yard();
    yard.capacity = 1;
    StartWith(yard);
    Peer& hopper = Enter();
    for (int hop = 0; hop < 2; ++hop) {
        hopper.Join({"yard"});
        Settle();
    }
    EXPECT_THAT(hopper.Heard(), ElementsAre("joined yard", HasSubstr("that you opened")));

    for (int visit = 0; visit < 40; ++visit) {
        Peer& visitor = Connect();
        visitor.Join({"yard"});
        Settle();
        visitor.SendQuit();
        Settle();
    }
    EXPECT_GT(counters["rooms.too_fast"].Value(), 0U);
}

TEST_F(Costs, OneAddressCannotSilenceTheWholeServersChat) {
    Open();
    std::vector<Peer*> pests{&Connect(), &Connect(), &Connect(), &Connect()};
    ComeFrom("192.0.2.2");
    Peer& other = Connect();
    for (int round = 0; round < 20; ++round) {
        clock.Advance(250ms);
        for (Peer* pest : pests) pest->Say("spam", ChatScope::Server);
        Settle();
        other.Say("hello", ChatScope::Server);
        Settle();
    }
    EXPECT_EQ(std::ranges::count(other.Heard(), other.Name() + ": hello"), 20);
}

TEST_F(Costs, ALimitThatHasBeenLoweredToFitTheGameIsNotLoweredFurtherForAFullAddress) {
    config.limits = {.maxConnectionsPerAddress = 8, .packetsPerSecond = 30, .packetBurst = 30};
    Open();
    std::vector<Peer*> pupils(8);
    for (Peer*& pupil : pupils) pupil = &Enter();
    for (int tick = 0; tick < 100; ++tick) {
        for (Peer* pupil : pupils) pupil->Walk(1000, 0);
        Tick();
    }
    EXPECT_EQ(server->Sessions().Count(), 8U);
}

TEST_F(Costs, AfterAFlooderANeighbourCanStillSendAllThatItHeldBack) {
    Open();
    Peer& flooder = Connect();
    for (int input = 0; input < 2100; ++input) flooder.Walk(0, 0);
    Settle();
    Peer& neighbour = Connect();
    for (int input = 0; input < 256; ++input) neighbour.Walk(0, 0);
    Settle();
    EXPECT_FALSE(flooder.IsConnected());
    EXPECT_TRUE(neighbour.IsConnected());
}

// The address is as full as it may be, and each player is as busy as real ones get.
TEST_F(Costs, ASchoolBehindOneAddressIsRefusedNothing) {
    config.limits.maxConnectionsPerAddress = 12;
    Open();
    std::vector<Peer*> pupils(12);
    for (Peer*& pupil : pupils) {
        pupil = &Connect();
        EXPECT_EQ(OpenRoom(*pupil), "joined yard");
    }
    for (int tick = 0; tick < 200; ++tick) {
        for (Peer* pupil : pupils) {
            for (int input = 0; input < 3; ++input) pupil->Walk(1000, 0);
            if (tick % 20 == 0) pupil->Say("a line of ordinary length, every second");
            if (tick % 20 == 0) pupil->ListRooms();
        }
        Tick();
    }
    for (Peer* pupil : pupils) EXPECT_THAT(pupil->Heard(), Each(StartsWith(pupil->Name())));
}

}  // namespace
}  // namespace tickroom::test
