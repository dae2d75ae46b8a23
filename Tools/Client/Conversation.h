#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Physics/Body.h"
#include "Protocol/Packed.h"
#include "Protocol/ReplicatedWorld.h"
#include "ServerCore/Base/Clock.h"
#include "ServerCore/Base/SendBuffer.h"

namespace tickroom {

namespace wire {
class OwnStep;
}

namespace detail {

class SnapshotReceiver;

// A server has answered a request, or has said in a redirect that the next server will.
struct RequestNews {
    std::uint32_t request;
    bool isAnswered;
};

// One S_GROUND.
struct GroundPart {
    float clearance;
    std::span<const float> floors;
    std::span<const float> ledges;
    bool isLast;
};

}  // namespace detail

// Who the player is. docs/logins.md describes the methods.
struct Login {
    // Empty for a guest; "register" or "password", with a password as the secret; "token"; or one of the game's own.
    std::string method;
    std::string name;
    std::string secret;
    // The name of one of the account's characters. Empty for its first.
    std::string character{};
};

// The hooks by which a client tells the game what has happened. Set those that you need. Their arguments are valid only
// until they return, so copy what you want to keep.
struct ClientCallbacks {
    // The server has admitted the player, after a login or a resume.
    std::function<void()> onWelcome;
    // The connection has dropped, and the client is trying to resume. If it succeeds, onWelcome follows, and then
    // onJoined if the player is still in a room. If it gives up, onDisconnected follows.
    std::function<void(const std::string& why)> onReconnecting;
    // The connection has failed or has ended for good. This comes once for each Connect, unless the game itself ends
    // the connection.
    std::function<void(Reason, const std::string& text)> onDisconnected;

    // The request is the number that ListRooms, Join or another request returned. It is 0 if the server has moved the
    // player by itself, and in the refusal of something that has no number, such as chat.
    std::function<void(std::uint32_t request, const std::vector<RoomInfo>&)> onRoomList;
    std::function<void(std::uint32_t request, const RoomInfo&)> onJoined;
    std::function<void(std::uint32_t request, Reason, const std::string& text)> onRefused;
    std::function<void(const std::string& text)> onLeftRoom;

    // A thing has come into view, or has gone. Each thing that enters also leaves, at the latest with the room.
    std::function<void(const Thing&)> onThingEntered;
    std::function<void(const Thing&)> onThingLeft;
    // A snapshot has been applied. On the UDP lane, this may skip a tick.
    std::function<void()> onSnapshot;
    // A replicated event has come. Its name is type->name.
    std::function<void(const Record&)> onEvent;
    std::function<void(const ChatLine&)> onChat;
    // A packet of the game's own has come. Hand it to a generated Dispatch.
    std::function<void(std::uint16_t id, ConstBytes body)> onPacket;

    // A BecomeAccount, a ChangePassword or a ChangeParty has succeeded, and is stored.
    std::function<void(std::uint32_t request)> onDone{};
    // The answer to ManageCharacters: all the account's characters, oldest first.
    std::function<void(std::uint32_t request, const std::vector<NamedPlayer>&)> onCharacters{};
    // The player's party, invitations or queue have changed.
    std::function<void(const PartyInfo&)> onParty{};
    // A list, a map or a private component of this thing has come, changed or gone.
    std::function<void(const Thing&, const std::string& collection)> onRows{};
};

// A client's requests, its callbacks, and what it knows of its room. This class has no socket and no clock: a game uses
// it through Client, and bots derive from it too.
//
// Use it from one thread at a time. No request throws. One that has text which is not UTF-8, or that does not fit in a
// frame, is refused at once with BadRequest.
class Conversation {
public:
    Conversation();
    virtual ~Conversation();
    Conversation(const Conversation&) = delete;
    Conversation& operator=(const Conversation&) = delete;

    ClientCallbacks callbacks;

    // Each request returns the number that its one answer will carry. A failure comes as onRefused.
    //
    // Lists the rooms of that type whose options match the filter. The answer is onRoomList.
    std::uint32_t ListRooms(const std::string& type = {}, const Options& filter = {});
    // Enters a room, and by default creates one if none has a seat. The answer is onJoined.
    std::uint32_t Join(const RoomRequest& request);
    // Gives a guest an account. The guest keeps their character and their place in the room. The login must lead to an
    // account that has no character yet, as "register" does. The answer is onDone. Id and Name change with no
    // onWelcome, and onJoined comes again.
    std::uint32_t BecomeAccount(const Login& login);
    // Call this only after the welcome, since it needs the player's name. The answer is onDone.
    std::uint32_t ChangePassword(const std::string& oldPassword, const std::string& newPassword);
    // Lists, creates or erases characters of the player's account. The answer is onCharacters. To play a character,
    // connect with its name in the Login.
    std::uint32_t ManageCharacters(CharacterAction action, const std::string& name = {});
    // The name is that of a player or of a queue, as the action needs. The answer is onDone.
    std::uint32_t ChangeParty(PartyAction action, const std::string& name = {});

    // Makes a call of a service, such as Shop::Buy. `done` gets the reply or a failure exactly once, in place of
    // onRefused. After TimedOut or ConnectionLost, the call may still have taken effect. If the client is destroyed
    // first, `done` does not run.
    template <typename Method>
    void Call(const typename Method::Request& request, OnResult<typename Method::Reply> done) {
        CallByName(std::string(Method::kName), request.SerializeAsString(),
                   [typed = std::move(done)](const Result<std::string>& bytes) {
                       if (typed) typed(detail::UnpackReply<typename Method::Reply>(bytes));
                   });
    }
    // The same without generated types. The name is package.Service/Method. The body and the reply are serialised
    // messages.
    std::uint32_t CallByName(const std::string& name, const std::string& body, OnResult<std::string> done);

    // Leaves the room, and stays connected. onLeftRoom follows.
    void Leave();
    // Sends a line of chat. For a whisper, `to` is a player's name.
    void Say(const std::string& text, ChatScope scope = ChatScope::Room, const std::string& to = {});
    // Sends a packet of the game's own. A generated MakeSendBuffer makes the frame.
    void SendPacket(const SendBuffer& frame) { TransmitOrRefuse(frame, 0); }

    // The id is 0 and the name is empty until the welcome, and again while the client reconnects.
    PlayerId Id() const { return id_; }
    const std::string& Name() const { return name_; }
    // Nothing while the player is in no room.
    const std::optional<RoomInfo>& Room() const { return room_; }
    const PartyInfo& Party() const { return party_; }
    // These two are those of the room that was joined last.
    Duration TickPeriod() const { return tickPeriod_; }
    float ViewRadius() const { return viewRadius_; }
    // The things in view. GetWorld().Own().thing is the id of the player's avatar.
    const ReplicatedWorld& GetWorld() const { return world_; }
    // Whether the last snapshot came by the UDP lane.
    bool IsOnUdp() const;

protected:
    struct Pong {
        std::uint64_t clientTimeUs;
        WallTime serverTime;
        Duration tickCost;
    };

    void SendHello(const Login& login, const std::string& gameVersion = {});
    void SendQuit();
    // The token of the last welcome. Forget does not clear it.
    const std::string& ResumeToken() const { return resumeToken_; }
    // Gives the input the next sequence number, and returns that number.
    std::uint32_t SendInput(Input input);
    std::uint32_t SendInput(Input input, const std::string& gameInput);
    void SendPing(std::uint64_t clientTimeUs);
    void Receive(std::uint16_t id, ConstBytes body);
    // The cluster's other servers, as the last welcome listed them. The client can resume at any of them.
    const std::vector<Endpoint>& KnownServers() const { return servers_; }
    // Makes the next welcome skip onWelcome. That is for a redirect from a server that had welcomed the player already.
    void KeepWelcomeQuiet(bool isQuiet) { isWelcomeQuiet_ = isQuiet; }
    // Call this when the connection has ended. The calls that are open fail with ConnectionLost.
    void Forget();

    virtual void Transmit(const SendBuffer& frame) = 0;
    // Runs before each request and each packet of the game's is transmitted. An override that returns false owes the
    // game an onRefused for that number.
    virtual bool AdmitRequest(std::uint32_t /*request*/) { return true; }
    // The server has broken the protocol.
    virtual void OnFault(std::string_view what) = 0;
    virtual void OnGoodbye(Reason reason, const std::string& text) = 0;
    // Connect there, with the ticket as the secret of a hello with the method "ticket". A goodbye follows.
    virtual void OnRedirect(const Endpoint& /*server*/, const std::string& /*ticket*/) {}
    // These come before the callbacks.
    virtual void OnWelcome() {}
    virtual void OnRoomChanged() {}
    virtual void OnWalls(std::vector<Wall>&& /*walls*/, float /*skin*/) {}
    virtual void OnSnapshot() {}
    virtual void OnPong(const Pong& /*pong*/) {}

private:
    friend class Client;
    friend class EngineClientHandler;
    friend class detail::SnapshotReceiver;

    // Tells the call of that number, or else onRefused.
    void Refuse(std::uint32_t request, Reason reason, const std::string& text);
    // Fails the call now. If the server answers it later, the answer is dropped.
    void AbandonCall(std::uint32_t request, const Failure& why);
    // As Forget, but leaves the calls open, for Client knows which of them have been sent.
    void ForgetConnection();
    void ChangePartyTo(PartyInfo party);

    // For Client, which keeps track of the requests that have no answer yet.
    virtual void OnRequestNews(const detail::RequestNews& /*news*/) {}
    // From now on, this is how the player logs in.
    virtual void OnLoginChanged(const Login& /*login*/) {}
    virtual void OnGround(const detail::GroundPart& /*part*/) {}

    template <typename Packet>
    void SendOrRefuse(const Packet& packet, std::uint32_t request);
    void TransmitOrRefuse(const SendBuffer& frame, std::uint32_t request);
    void ChangeRoom(std::optional<RoomInfo> room);
    // Once either form has been applied to the world. The news is null if there is none.
    void FinishSnapshot(const wire::OwnStep* news);

    PlayerId id_ = 0;
    std::string name_;
    // Of the last login that chose a character, without its secret. The welcome names the character, not the account.
    Login characterLogin_;
    std::string resumeToken_;
    std::vector<Endpoint> servers_;
    bool isWelcomeQuiet_ = false;
    std::optional<RoomInfo> room_;
    Duration tickPeriod_{};
    float viewRadius_ = 0;
    ReplicatedWorld world_;
    const std::unique_ptr<detail::SnapshotReceiver> snapshots_;
    std::uint32_t lastRequest_ = 0;
    std::uint32_t lastInput_ = 0;
    // By request: the login that holds if that is done.
    std::map<std::uint32_t, Login> pendingLogins_;
    // By request. The function of an abandoned call is empty.
    std::map<std::uint32_t, OnResult<std::string>> openCalls_;
    PartyInfo party_;
    // As of the last snapshot. Nothing in a room whose avatars only walk on flat ground.
    std::optional<detail::OwnStep> ownStep_;

    // Lists that have more to come.
    std::vector<RoomInfo> listedRooms_;
    std::vector<Wall> walls_;
    std::vector<const Thing*> entered_;
};

}  // namespace tickroom
