#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "Core/Session.h"

namespace tickroom_unreal::test {

// Stands in for Unreal's world, and fails the test if it is used against the rules of Stage.
class TestStage final : public Stage {
public:
    struct Actor {
        // Counts the spawns, so it tells two actors of one thing apart.
        int serial = 0;
        ActorClass actorClass = nullptr;
        Pose pose;
    };

    bool isReady = true;
    bool hasController = true;
    ActorClass abstractClass = nullptr;
    std::function<void()> onBeginPlay;

    std::map<std::uint32_t, Actor> actors;
    int spawns = 0;
    int refusedSpawns = 0;
    // The serial of each actor that has been possessed.
    std::vector<int> possessed;

    bool IsReady() const override { return isReady; }
    bool HasActor(std::uint32_t thing) const override { return actors.contains(thing); }

    bool Spawn(std::uint32_t thing, ActorClass actorClass, const Pose& pose) override {
        EXPECT_TRUE(isReady);
        if (actorClass == abstractClass) {
            ++refusedSpawns;
            return false;
        }
        EXPECT_TRUE(awaitingDestroy_.insert(thing).second);
        actors[thing] = {++spawns, actorClass, pose};
        if (onBeginPlay) onBeginPlay();
        return true;
    }

    void Move(std::uint32_t thing, const Pose& pose) override { actors.at(thing).pose = pose; }

    bool Possess(std::uint32_t thing) override {
        if (hasController) possessed.push_back(actors.at(thing).serial);
        return hasController;
    }

    void Destroy(std::uint32_t thing) override {
        EXPECT_EQ(awaitingDestroy_.erase(thing), 1U);
        actors.erase(thing);
    }

private:
    std::set<std::uint32_t> awaitingDestroy_;
};

// What a handler was given.
struct Answer {
    int count = 0;
    std::int32_t type = 0;
    std::uint32_t request = 0;
    std::int32_t reason = 0;
    std::string text;
    std::vector<std::uint8_t> bytes;
    std::vector<std::string> roomIds;
    std::vector<std::string> players;

    AnswerHandler Handler() {
        return [this](const TickroomEvent& event) {
            *this = {count + 1, event.type, event.request, event.reason, event.text, {}, {}, {}};
            bytes.assign(event.bytes, event.bytes + event.byte_count);
            for (const TickroomRoom* room : std::span(event.rooms, event.room_count)) roomIds.emplace_back(room->id);
            for (const TickroomPlayer& player : std::span(event.players, event.player_count))
                players.emplace_back(player.name);
        };
    }
};

// One player's game: a session with a stage, and a line for each event.
class Game final : public Listener {
public:
    TestStage stage;
    const std::unique_ptr<Session> session = Session::Create(*this, stage);
    std::vector<std::string> heard;
    std::function<void(const std::string& line)> onHeard;
    std::function<void(const std::string& name, const Record& fields)> onGameEvent;

    TickroomClient* Client() const { return session->Client(); }
    std::string Name() const { return tickroom_player_name(Client()); }
    std::uint32_t Own() const { return tickroom_own_thing(Client()); }
    std::string RoomId() const {
        const TickroomRoom* room = tickroom_room(Client());
        return room ? room->id : "";
    }
    bool Sees(std::uint32_t thing) const { return *tickroom_kind(Client(), thing) != 0; }

    // How many lines start so.
    int Count(const std::string& start) const {
        int count = 0;
        for (const std::string& line : heard) count += line.starts_with(start) ? 1 : 0;
        return count;
    }

private:
    void Hear(const std::string& line) {
        heard.push_back(line);
        if (onHeard) onHeard(line);
    }

    void HearOfThing(const std::string& what, std::uint32_t thing, const char* kind) {
        Hear(what + " " + std::to_string(thing) + " " + kind + (stage.HasActor(thing) ? " with an actor" : ""));
    }

    static std::string NamesOf(std::span<const TickroomPlayer> players) {
        std::string names;
        for (const TickroomPlayer& player : players) names.append(names.empty() ? "" : " ").append(player.name);
        return "[" + names + "]";
    }

    void OnWelcome() override { Hear("welcome"); }
    void OnReconnecting(const char* why) override { Hear(std::string("reconnecting ") + why); }
    void OnDisconnected(std::int32_t reason, const char* text) override {
        Hear("disconnected " + std::to_string(reason) + " " + text);
    }
    void OnJoined(std::uint32_t request, const TickroomRoom& room) override {
        Hear("joined " + std::to_string(request) + " " + room.type);
    }
    void OnLeftRoom(const char* /*text*/) override { Hear("out of the room"); }
    void OnRefused(std::uint32_t request, std::int32_t reason, const char* text) override {
        Hear("refused " + std::to_string(request) + " " + std::to_string(reason) + " " + text);
    }
    void OnReply(std::uint32_t request, std::span<const std::uint8_t> bytes) override {
        Hear("reply " + std::to_string(request) + " of " + std::to_string(bytes.size()));
    }
    void OnThingEntered(std::uint32_t thing, const char* kind) override { HearOfThing("entered", thing, kind); }
    void OnThingLeft(std::uint32_t thing, const char* kind) override { HearOfThing("left", thing, kind); }
    void OnRows(std::uint32_t thing, const char* name) override { Hear("rows " + std::to_string(thing) + " " + name); }
    void OnGameEvent(const char* name, const Record& fields) override {
        if (onGameEvent) onGameEvent(name, fields);
    }
    void OnChat(std::int32_t scope, const TickroomPlayer& from, const char* to, const char* text) override {
        Hear("chat " + std::to_string(scope) + " " + from.name + ">" + to + " " + text);
    }
    void OnParty(std::span<const TickroomPlayer> members, std::span<const TickroomPlayer> invitedBy,
                 const char* /*queue*/) override {
        Hear("party " + NamesOf(members) + " " + NamesOf(invitedBy));
    }
    void OnPacket(std::uint32_t id, std::span<const std::uint8_t> bytes) override {
        Hear("packet " + std::to_string(id) + " " + std::string(bytes.begin(), bytes.end()));
    }
};

// Runs a frame after the other until the condition holds. False if it does not in time.
inline bool RunUntil(const std::function<void()>& frame, const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
    while (std::chrono::steady_clock::now() < deadline) {
        frame();
        if (condition()) return true;
        std::this_thread::sleep_for(std::chrono::milliseconds(4));
    }
    return false;
}

// Two players of the sample server, whose port is in TICKROOM_PORT.
class PluginTest : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_TRUE(ann_.session && bob_.session);
        ASSERT_TRUE(UsePortIn("TICKROOM_PORT")) << "set TICKROOM_PORT to the port of a GameServer on 127.0.0.1";
    }

    // A wait that has run out does not say what came instead, such as a refusal or a disconnection.
    void TearDown() override {
        if (!HasFailure()) return;
        ADD_FAILURE() << "Ann heard " << testing::PrintToString(ann_.heard) << "\nBob heard "
                      << testing::PrintToString(bob_.heard);
    }

    bool UsePortIn(const char* variable) {
        const char* text = std::getenv(variable);
        if (text) port_ = std::stoi(text);
        return text != nullptr;
    }

    // The tests share their server, and may run against it more than once.
    static std::string UniqueName(const std::string& start) {
        const auto now = std::chrono::system_clock::now().time_since_epoch();
        return start + std::to_string(now / std::chrono::microseconds(1) % 1'000'000'000);
    }

    ConnectOptions Guest(const std::string& name) const { return {.port = port_, .login = {.name = UniqueName(name)}}; }

    void PollBoth() {
        EXPECT_TRUE(ann_.session->Poll());
        EXPECT_TRUE(bob_.session->Poll());
    }

    bool Until(const std::function<bool()>& condition) {
        return RunUntil([this] { PollBoth(); }, condition);
    }

    bool UntilHeard(const Game& game, const std::string& start) {
        return Until([&] { return game.Count(start) > 0; });
    }

    bool UntilAnswered(const Answer& answer) {
        return Until([&] { return answer.count > 0; });
    }

    // Ann's library takes in what arrives, while her session sleeps. Its next Poll finds all the events at once, as
    // after a long frame.
    bool WhileAnnStallsUntil(const std::function<bool()>& condition) {
        const auto frame = [this] {
            EXPECT_TRUE(tickroom_poll(ann_.Client()));
            EXPECT_TRUE(bob_.session->Poll());
        };
        return RunUntil(frame, condition);
    }

    // Into a room that no other test uses.
    bool AnnEnters(const std::string& type = "town") {
        if (!ann_.session->Connect(Guest("Ann"))) return false;
        ann_.session->Join({.type = type, .mode = TICKROOM_JOIN_NEW, .isPrivate = true});
        return Until([this] { return ann_.Sees(ann_.Own()); });
    }

    void BobAsksToJoinAnn() { bob_.session->Join({.mode = TICKROOM_JOIN_BY_ID, .roomId = ann_.RoomId()}); }

    bool BothEnter() {
        if (!AnnEnters() || !bob_.session->Connect(Guest("Bob"))) return false;
        BobAsksToJoinAnn();
        return Until([this] { return ann_.Sees(bob_.Own()); });
    }

    std::int32_t port_ = 0;
    Game ann_;
    Game bob_;
};

}  // namespace tickroom_unreal::test
