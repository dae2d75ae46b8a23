#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "tests/Tools/UnrealPlugin/Game.h"

namespace tickroom_unreal::test {
namespace {

using Bytes = std::vector<std::uint8_t>;
using UnrealSession = PluginTest;

std::string Refused(std::uint32_t request, std::int32_t reason) {
    return "refused " + std::to_string(request) + " " + std::to_string(reason) + " ";
}

TEST_F(UnrealSession, RequestsWaitForTheWelcomeAndEachHandlerGetsItsOwnAnswer) {
    ASSERT_TRUE(ann_.session->Connect(Guest("Ann")));
    Answer nowhere;
    Answer town;
    const std::uint32_t first = ann_.session->Join({.type = "nowhere"}, nowhere.Handler());
    const std::uint32_t second = ann_.session->Join({.type = "town"}, town.Handler());
    ASSERT_TRUE(UntilAnswered(nowhere) && UntilAnswered(town));

    EXPECT_EQ(ann_.heard.front(), "welcome");
    EXPECT_EQ(nowhere.type, TICKROOM_EVENT_REFUSED);
    EXPECT_EQ(ann_.Count(Refused(first, TICKROOM_REASON_NOT_FOUND)), 1);
    EXPECT_EQ(town.request, second);
    EXPECT_EQ(town.roomIds, std::vector{ann_.RoomId()});
    EXPECT_EQ(ann_.Count("joined " + std::to_string(second) + " town"), 1);
}

// The town has no options, so it refuses each one and matches no filter.
TEST_F(UnrealSession, OptionsReachTheServerInAJoinAndInAFilter) {
    const RoomOptions options{{"mood", "calm"}};
    ASSERT_TRUE(ann_.session->Connect(Guest("Ann")));
    Answer refused;
    ann_.session->Join({.type = "town", .options = options}, refused.Handler());
    ASSERT_TRUE(UntilAnswered(refused));
    EXPECT_NE(refused.text.find("mood"), std::string::npos) << refused.text;

    ann_.session->Join({.type = "town"});
    ASSERT_TRUE(UntilHeard(ann_, "joined"));
    Answer all;
    Answer filtered;
    ann_.session->ListRooms("town", {}, all.Handler());
    ann_.session->ListRooms("town", options, filtered.Handler());
    ASSERT_TRUE(UntilAnswered(all) && UntilAnswered(filtered));
    EXPECT_FALSE(all.roomIds.empty());
    EXPECT_EQ(filtered.type, TICKROOM_EVENT_ROOM_LIST);
    EXPECT_TRUE(filtered.roomIds.empty());
}

TEST_F(UnrealSession, BadOptionsAreRefusedAndLeaveTheConnectionAlone) {
    ASSERT_TRUE(ann_.session->Connect(Guest("Ann")));
    Answer joined;
    ann_.session->Join({.type = "town"}, joined.Handler());
    for (const std::int32_t port : {-1, 0, port_ + 65536}) {
        EXPECT_FALSE(ann_.session->Connect({.port = port}));
        EXPECT_EQ(ann_.session->LastError(), "the port must be from 1 to 65535");
    }
    EXPECT_FALSE(ann_.session->Connect({.port = port_, .interpolationTicks = -1}));
    EXPECT_NE(ann_.session->LastError().find("interpolation"), std::string::npos);
    ASSERT_TRUE(UntilAnswered(joined));
    EXPECT_EQ(joined.type, TICKROOM_EVENT_JOINED);
}

TEST_F(UnrealSession, WhatTheLibraryRejectsIsRefusedInTheNextPoll) {
    Answer answer;
    EXPECT_EQ(ann_.session->Join({.mode = 99}, answer.Handler()), 0U);
    ann_.session->Say(99, "hello");
    ann_.session->SendPacket(60'000, {});
    EXPECT_EQ(answer.count, 0);
    PollBoth();
    PollBoth();
    EXPECT_EQ(answer.count, 1);
    EXPECT_EQ(answer.reason, TICKROOM_REASON_BAD_REQUEST);
    EXPECT_FALSE(answer.text.empty());
    EXPECT_EQ(ann_.Count(Refused(0, TICKROOM_REASON_BAD_REQUEST)), 3);
}

TEST_F(UnrealSession, DisconnectingAnswersEachOpenRequestOnce) {
    ASSERT_TRUE(AnnEnters());
    Answer listed;
    Answer called;
    Answer late;
    ann_.session->ListRooms("town", {}, listed.Handler());
    ann_.session->Call("none.Such/Call", {}, called.Handler());
    ann_.session->Disconnect();
    ann_.session->Join({.type = "town"}, late.Handler());
    PollBoth();
    PollBoth();
    for (const Answer& answer : {listed, called, late}) {
        EXPECT_EQ(answer.count, 1);
        EXPECT_EQ(ann_.Count(Refused(answer.request, TICKROOM_REASON_CONNECTION_LOST)), 1);
    }
}

TEST_F(UnrealSession, ConnectingAgainFailsOnlyTheEarlierRequests) {
    Answer earlier;
    Answer later;
    ASSERT_TRUE(ann_.session->Connect(Guest("Ann")));
    ann_.session->Join({.type = "town"}, earlier.Handler());
    ASSERT_TRUE(ann_.session->Connect(Guest("Ann")));
    ann_.session->Join({.type = "town"}, later.Handler());
    ASSERT_TRUE(UntilAnswered(later));
    EXPECT_EQ(earlier.reason, TICKROOM_REASON_CONNECTION_LOST);
    EXPECT_EQ(later.type, TICKROOM_EVENT_JOINED);
}

TEST_F(UnrealSession, AListenerMayDisconnectAndAnAnswerThatHadArrivedStillCounts) {
    ann_.onHeard = [this](const std::string& line) {
        if (line != "welcome") return;
        ann_.session->Disconnect();
        ann_.session->Poll();
    };
    ASSERT_TRUE(ann_.session->Connect(Guest("Ann")));
    Answer joined;
    ann_.session->Join({.type = "town"}, joined.Handler());
    ASSERT_TRUE(WhileAnnStallsUntil([&] { return ann_.Sees(ann_.Own()); }));
    PollBoth();
    PollBoth();
    EXPECT_EQ(joined.count, 1);
    EXPECT_EQ(joined.type, TICKROOM_EVENT_JOINED);
    EXPECT_EQ(ann_.Count("refused"), 0);
    EXPECT_EQ(ann_.Count("left"), ann_.Count("entered"));
}

TEST_F(UnrealSession, AGuestBecomesAnAccountAndLogsInWithItsNewPassword) {
    const std::string name = UniqueName("Ann");
    ASSERT_TRUE(AnnEnters());
    Answer answer;
    ann_.session->BecomeAccount({"register", name, "first password"}, answer.Handler());
    ASSERT_TRUE(UntilAnswered(answer));
    ASSERT_EQ(answer.type, TICKROOM_EVENT_DONE) << answer.text;
    answer = {};
    ann_.session->ChangePassword("first password", "second password", answer.Handler());
    ASSERT_TRUE(UntilAnswered(answer));
    ASSERT_EQ(answer.type, TICKROOM_EVENT_DONE) << answer.text;

    ASSERT_TRUE(bob_.session->Connect({.port = port_, .login = {"password", name, "first password"}}));
    ASSERT_TRUE(UntilHeard(bob_, "disconnected " + std::to_string(TICKROOM_REASON_DENIED) + " "));
    ASSERT_TRUE(bob_.session->Connect({.port = port_, .login = {"password", name, "second password"}}));
    ASSERT_TRUE(UntilHeard(bob_, "welcome"));
    EXPECT_EQ(bob_.Name(), name);
    EXPECT_TRUE(UntilHeard(ann_, "disconnected " + std::to_string(TICKROOM_REASON_REPLACED) + " "));
}

// Outside a room the server sends only a pong each second, which so short a timeout takes for a drop.
TEST_F(UnrealSession, ADropIsFollowedByASecondWelcome) {
    const auto connect = [this] {
        const std::string name = UniqueName("Ann");
        TickroomOptions options{};
        options.size = sizeof options;
        options.port = static_cast<std::uint16_t>(port_);
        options.login.name = name.c_str();
        options.silence_timeout_s = 0.8F;
        EXPECT_TRUE(tickroom_connect(ann_.Client(), &options));
    };
    // A busy server can take as long over the first welcome, and until then the client has nothing to resume.
    ann_.onHeard = [&](const std::string& line) {
        if (line.starts_with("disconnected") && ann_.Count("welcome") == 0) connect();
    };
    connect();
    ASSERT_TRUE(Until([&] { return ann_.Count("welcome") == 2; }));
    EXPECT_GE(ann_.Count("reconnecting "), 1);
}

TEST_F(UnrealSession, TlsTrustsTheGivenCertificate) {
    const char* certificate = std::getenv("TICKROOM_CERTIFICATE");
    if (!certificate) GTEST_SKIP() << "TICKROOM_CERTIFICATE does not name the server's certificate for localhost";
    ConnectOptions options = Guest("Ann");
    options.host = "localhost";
    options.useTls = true;
    ASSERT_TRUE(bob_.session->Connect(options));
    options.tlsAuthorityFile = certificate;
    ASSERT_TRUE(ann_.session->Connect(options));
    EXPECT_TRUE(UntilHeard(ann_, "welcome"));
    EXPECT_TRUE(UntilHeard(bob_, "disconnected"));
    EXPECT_EQ(bob_.Count("welcome"), 0);
}

TEST_F(UnrealSession, ChatReachesTheRoomOrOnePlayer) {
    ASSERT_TRUE(BothEnter());
    const std::string greeting = "gr\xC3\xBC\xC3\x9F dich";
    ann_.session->Say(TICKROOM_CHAT_ROOM, greeting);
    ann_.session->Say(TICKROOM_CHAT_WHISPER, "psst", bob_.Name());
    EXPECT_TRUE(UntilHeard(bob_, "chat 0 " + ann_.Name() + "> " + greeting));
    EXPECT_TRUE(UntilHeard(bob_, "chat 1 " + ann_.Name() + ">" + bob_.Name() + " psst"));
}

TEST_F(UnrealSession, AComponentCanBeReadUntilTheNextPoll) {
    ASSERT_TRUE(AnnEnters());
    const Record purse = ann_.session->Component(ann_.Own(), "Purse");
    EXPECT_TRUE(purse.IsValid());
    EXPECT_EQ(purse.Integer("coins"), 10);
    EXPECT_EQ(Record(purse.GetHandle()).Number("coins"), 10);
    EXPECT_FALSE(ann_.session->Component(ann_.Own(), "Wings").IsValid());
    PollBoth();
    EXPECT_FALSE(purse.IsValid());
    EXPECT_EQ(purse.Integer("coins"), 0);
    EXPECT_EQ(purse.Text("coins"), "");
}

TEST_F(UnrealSession, ARecordMayOutliveItsSession) {
    Record health;
    {
        Game cy;
        ASSERT_TRUE(cy.session->Connect(Guest("Cy")));
        cy.session->Join({.type = "town"});
        ASSERT_TRUE(RunUntil([&] { cy.session->Poll(); }, [&] { return cy.Sees(cy.Own()); }));
        health = cy.session->Component(cy.Own(), "Health");
        EXPECT_GT(health.Number("points"), 0);
    }
    EXPECT_EQ(health.Number("points"), 0);
}

TEST_F(UnrealSession, AButtonOfOneFrameFiresABeamWhoseEventNamesTheShooter) {
    ASSERT_TRUE(AnnEnters());
    std::int64_t shooter = 0;
    ann_.onGameEvent = [&](const std::string& name, const Record& fields) {
        if (name == "Beam") shooter = fields.Integer("shooter");
    };
    Steering steering;
    steering.Press(1);
    ann_.session->Steer(steering.Take(0, 0, Facing::Camera));
    ASSERT_TRUE(Until([&] { return shooter != 0; }));
    EXPECT_EQ(shooter, std::int64_t{ann_.Own()});
}

TEST_F(UnrealSession, APacketOfTheGamesOwnGoesBothWays) {
    ASSERT_TRUE(AnnEnters());
    // A C_GIVE to "x".
    ann_.session->SendPacket(50'000, Bytes{0x0A, 1, 'x'});
    ASSERT_TRUE(UntilHeard(ann_, "packet 50001 "));
    EXPECT_EQ(ann_.Count("packet 50001 \x0A\x23nobody of that name is in this room"), 1);
}

// The sample has no calls, rows or parties. tests/Tools/WebClient/WebGame.cpp has them.
class UnrealWebGame : public PluginTest {
protected:
    void SetUp() override {
        if (!UsePortIn("TICKROOM_WEB_GAME_PORT")) GTEST_SKIP() << "TICKROOM_WEB_GAME_PORT names no port of a WebGame";
    }
};

TEST_F(UnrealWebGame, AnswersThatOvertakeEachOtherFindTheirCalls) {
    ASSERT_TRUE(AnnEnters("vault"));
    const Bytes words{0x0A, 3, 'a', 0, 'b'};
    Answer held;
    Answer echo;
    ann_.session->Call("web.Desk/Hold", {}, held.Handler());
    const std::uint32_t request = ann_.session->Call("web.Desk/Echo", words, echo.Handler());
    ASSERT_TRUE(UntilAnswered(echo));
    EXPECT_EQ(echo.bytes, words);
    EXPECT_EQ(ann_.Count("reply " + std::to_string(request) + " of 5"), 1);
    EXPECT_EQ(held.count, 0);

    ann_.session->Call("web.Desk/Release", {});
    ASSERT_TRUE(UntilAnswered(held));
    EXPECT_EQ(held.type, TICKROOM_EVENT_REFUSED);
    EXPECT_EQ(held.text, "released");
}

TEST_F(UnrealWebGame, ListsAndMapsAreReadWithTheirKeys) {
    ASSERT_TRUE(AnnEnters("vault"));
    // A Packing that adds three stacks, and sets the tally "k" to 7.
    ann_.session->Call("web.Vault/Pack", Bytes{0x10, 3, 0x1A, 5, 0x0A, 1, 'k', 0x10, 7});
    ASSERT_TRUE(Until([&] {
        return ann_.session->Rows(ann_.Own(), "Stacks").size() == 3 &&
               ann_.session->Rows(ann_.Own(), "Tallies").size() == 1;
    }));
    EXPECT_GE(ann_.Count("rows " + std::to_string(ann_.Own()) + " Stacks"), 1);
    const Record stack = ann_.session->Rows(ann_.Own(), "Stacks")[2];
    EXPECT_EQ(stack.Key(), 2);
    EXPECT_EQ(stack.Text("item"), "a potion of the kind 2");
    EXPECT_EQ(stack.Integer("count"), std::int64_t{1} << 31);
    EXPECT_EQ(ann_.session->Rows(ann_.Own(), "Tallies")[0].TextKey(), "k");
}

TEST_F(UnrealWebGame, RowsOfAThingThatHasLeftWithinThePollAreNotAnnounced) {
    ASSERT_TRUE(ann_.session->Connect(Guest("Ann")));
    ann_.session->Join({.type = "vault", .mode = TICKROOM_JOIN_NEW, .isPrivate = true});
    ASSERT_TRUE(WhileAnnStallsUntil([&] { return tickroom_has(ann_.Client(), ann_.Own(), "Stacks"); }));
    ann_.session->Leave();
    ASSERT_TRUE(WhileAnnStallsUntil([&] { return tickroom_room(ann_.Client()) == nullptr; }));
    PollBoth();
    EXPECT_EQ(ann_.Count("out of the room"), 1);
    EXPECT_EQ(ann_.Count("rows"), 0);
}

TEST_F(UnrealWebGame, AnInvitationLeadsToAParty) {
    ASSERT_TRUE(ann_.session->Connect(Guest("Ann")) && bob_.session->Connect(Guest("Bob")));
    ASSERT_TRUE(UntilHeard(ann_, "welcome") && UntilHeard(bob_, "welcome"));
    ann_.session->ChangeParty(TICKROOM_PARTY_INVITE, bob_.Name());
    ASSERT_TRUE(UntilHeard(bob_, "party [] [" + ann_.Name() + "]"));
    Answer accepted;
    bob_.session->ChangeParty(TICKROOM_PARTY_ACCEPT, ann_.Name(), accepted.Handler());
    ASSERT_TRUE(UntilAnswered(accepted));
    EXPECT_EQ(accepted.type, TICKROOM_EVENT_DONE);
    EXPECT_TRUE(UntilHeard(ann_, "party [" + ann_.Name() + " " + bob_.Name() + "] []"));
}

TEST_F(UnrealWebGame, ASecondCharacterIsCreatedAndPlayed) {
    const std::string account = UniqueName("Ann");
    const std::string second = UniqueName("Eve");
    ASSERT_TRUE(ann_.session->Connect({.port = port_, .login = {"register", account, "a password"}}));
    Answer created;
    ann_.session->ManageCharacters(TICKROOM_CHARACTERS_CREATE, second, created.Handler());
    ASSERT_TRUE(UntilAnswered(created));
    EXPECT_EQ(created.players, (std::vector{account, second})) << created.text;
    ASSERT_TRUE(ann_.session->Connect({.port = port_, .login = {"password", account, "a password", second}}));
    EXPECT_TRUE(Until([&] { return ann_.Name() == second; }));
}

}  // namespace
}  // namespace tickroom_unreal::test
