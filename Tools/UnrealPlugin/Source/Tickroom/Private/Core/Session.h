#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "Core/ActorTable.h"
#include "Core/Listener.h"
#include "Core/Record.h"
#include "Core/Stage.h"
#include "Core/Steering.h"
#include "tickroom.h"

namespace tickroom_unreal {

// These three hold what the structs of tickroom.h point to, and that header explains their fields.

struct Login {
    std::string method{};
    std::string name{};
    std::string secret{};
    std::string character{};
};

struct ConnectOptions {
    std::string host = "127.0.0.1";
    // As wide as Blueprint's integer, so that Connect can refuse one that is no port.
    std::int32_t port = 7777;
    Login login{};
    std::string gameVersion{};
    bool useTls = false;
    std::string tlsAuthorityFile{};
    bool useUdp = true;
    float interpolationTicks = 2;
    float snapDistance = ActorTable::kDefaultSnapDistance;
};

using RoomOptions = std::map<std::string, std::string>;

struct JoinOptions {
    std::string type{};
    std::int32_t mode = TICKROOM_JOIN_OR_CREATE;
    std::string roomId{};
    bool isPrivate = false;
    RoomOptions options{};
    std::vector<std::uint64_t> reserveFor{};
};

// It gets the event that answers a request. The request has failed if its type is TICKROOM_EVENT_REFUSED.
using AnswerHandler = std::function<void(const TickroomEvent& answer)>;

// One client of the C library, with all that the plug-in decides about it. It knows nothing of Unreal. The listener,
// the stage and the handlers run inside Poll alone. They may call any function, but must not destroy the session.
class Session {
public:
    // Null if the library cannot make a client.
    static std::unique_ptr<Session> Create(Listener& listener, Stage& stage);

    TickroomClient* Client() const { return client_.get(); }
    // Why the last function that gave false did so.
    const std::string& LastError() const { return lastError_; }

    // It ends the connection that there is.
    bool Connect(const ConnectOptions& options);
    void Disconnect();
    // Once in each frame: sends the input, tells the listener what has happened, and moves the actors.
    bool Poll();

    // Each request gets exactly one answer, in a later Poll, and also if the game disconnects first. The handler hears
    // it after the listener, and may be empty. Each returns the answer's number, which is 0 if the arguments make no
    // sense.
    std::uint32_t Join(const JoinOptions& join, AnswerHandler handler = {});
    std::uint32_t ListRooms(const std::string& type, const RoomOptions& filter, AnswerHandler handler = {});
    std::uint32_t Call(const std::string& name, std::span<const std::uint8_t> bytes, AnswerHandler handler = {});
    std::uint32_t ChangeParty(std::int32_t action, const std::string& name, AnswerHandler handler = {});
    std::uint32_t ManageCharacters(std::int32_t action, const std::string& name, AnswerHandler handler = {});
    std::uint32_t BecomeAccount(const Login& login, AnswerHandler handler = {});
    std::uint32_t ChangePassword(const std::string& oldPassword, const std::string& newPassword,
                                 AnswerHandler handler = {});

    // These have no number, so the listener hears of a refusal with the request 0.
    void Leave();
    void Say(std::int32_t scope, const std::string& text, const std::string& to = {});
    void SendPacket(std::uint32_t id, std::span<const std::uint8_t> bytes);

    // It holds for the next Poll only. So the character stops when its pawn does not tick, as in a pause.
    void Steer(const Input& input) { nextInput_ = input; }

    void SetActorClasses(ActorClasses classes);

    std::vector<std::uint32_t> Things() const;
    Record Component(std::uint32_t thing, const std::string& name) const;
    std::vector<Record> Rows(std::uint32_t thing, const std::string& name) const;

private:
    using Clock = std::chrono::steady_clock;
    using OwnedClient = std::unique_ptr<TickroomClient, void (*)(TickroomClient*)>;

    // What the library has turned down on the spot.
    struct Rejected {
        std::string why;
        AnswerHandler handler;
    };

    Session(OwnedClient client, Listener& listener, Stage& stage);

    bool NoteOutcome(bool hasSucceeded);
    std::uint32_t Track(std::uint32_t request, AnswerHandler handler);
    void Reject(AnswerHandler handler);
    void SendInput();
    std::vector<TickroomEvent> TakeEvents();
    void Dispatch(const TickroomEvent& event);
    void Answer(const TickroomEvent& answer);
    Record RecordOf(const TickroomRecord* fields) const;

    const OwnedClient client_;
    Listener& listener_;
    ActorTable actors_;
    std::string lastError_;

    std::map<std::uint32_t, AnswerHandler> openRequests_;
    std::vector<Rejected> rejected_;

    std::optional<Input> nextInput_;
    std::optional<Input> sentInput_;

    bool isPolling_ = false;
    Clock::time_point polledAt_ = Clock::now();
    // Each poll replaces it, and so ends the records that were handed out before.
    std::shared_ptr<bool> recordsLifetime_ = std::make_shared<bool>();
};

}  // namespace tickroom_unreal
