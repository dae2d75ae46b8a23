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

struct Login {
    // Empty for a guest; "register" or "password", with a password as the secret; "token"; or one of the game's own.
    std::string method;
    std::string name;
    std::string secret;
    // The name of one of the account's characters. Empty for its first.
    std::string character{};
};

// Set those that you need. What they are given is valid during the call.
struct ClientCallbacks {
    std::function<void()> onWelcome;
    // The connection has dropped, and the client is trying to resume. Then comes onWelcome, and onJoined if the player
    // is still in a room; or else onDisconnected.
    std::function<void(const std::string& why)> onReconnecting;
    // Once for each Connect, also if it failed, unless Disconnect was called.
    std::function<void(Reason, const std::string& text)> onDisconnected;

    // A request is the number that Join or its like returned; 0 for chat and for what the server began.
    std::function<void(std::uint32_t request, const std::vector<RoomInfo>&)> onRoomList;
    std::function<void(std::uint32_t request, const RoomInfo&)> onJoined;
    std::function<void(std::uint32_t request, Reason, const std::string& text)> onRefused;
    std::function<void(const std::string& text)> onLeftRoom;

    // Each thing that enters also leaves, at the latest with the room.
    std::function<void(const Thing&)> onThingEntered;
    std::function<void(const Thing&)> onThingLeft;
    std::function<void()> onSnapshot;
    std::function<void(const Record&)> onEvent;
    std::function<void(const ChatLine&)> onChat;
    // A packet of the game's own: hand it to a generated Dispatch.
    std::function<void(std::uint16_t id, ConstBytes body)> onPacket;

    // A BecomeAccount, a ChangePassword or a ChangeParty has been stored.
    std::function<void(std::uint32_t request)> onDone{};
    // The answer to ManageCharacters: all the account's characters, oldest first.
    std::function<void(std::uint32_t request, const std::vector<NamedPlayer>&)> onCharacters{};
    // The player's party, invitations or queue have changed.
    std::function<void(const PartyInfo&)> onParty{};
    // A list, a map or a private component of this thing has come, changed or gone.
    std::function<void(const Thing&, const std::string& collection)> onRows{};
};

// The client's half of the protocol, apart from any socket or clock. Games use Client; bots use this. One thread at a
// time. Nothing throws: a request with text that is not UTF-8, or that fills more than a frame, is refused at once.
class Conversation {
public:
    Conversation();
    virtual ~Conversation();
    Conversation(const Conversation&) = delete;
    Conversation& operator=(const Conversation&) = delete;

    ClientCallbacks callbacks;

    // Each returns the number that its answer will carry.
    std::uint32_t ListRooms(const std::string& type = {}, const Options& filter = {});
    std::uint32_t Join(const RoomRequest& request);
    // For a guest, who keeps their character and their place in the room. The login must lead to an account that has no
    // character yet, as "register" does. Id and Name change with no onWelcome, and onJoined comes again.
    std::uint32_t BecomeAccount(const Login& login);
    // Once welcomed.
    std::uint32_t ChangePassword(const std::string& oldPassword, const std::string& newPassword);
    // Lists, creates or erases characters of the player's account. To play one, connect with its name in the Login.
    std::uint32_t ManageCharacters(CharacterAction action, const std::string& name = {});
    // The name is that of a player or of a queue, as the action needs.
    std::uint32_t ChangeParty(PartyAction action, const std::string& name = {});

    // Makes a call of a service, such as Shop::Buy. The function gets the reply or a failure exactly once, in place of
    // onRefused. After TimedOut or ConnectionLost, the call may still have taken effect. A client that is destroyed
    // first calls nothing.
    template <typename Method>
    void Call(const typename Method::Request& request, OnResult<typename Method::Reply> done) {
        CallByName(std::string(Method::kName), request.SerializeAsString(),
                   [typed = std::move(done)](const Result<std::string>& bytes) {
                       if (typed) typed(detail::UnpackReply<typename Method::Reply>(bytes));
                   });
    }
    // The same for a language without those types. The name is package.Service/Method, and the bytes are Protobuf's.
    std::uint32_t CallByName(const std::string& name, const std::string& body, OnResult<std::string> done);

    void Leave();
    // A whisper is to a player's name.
    void Say(const std::string& text, ChatScope scope = ChatScope::Room, const std::string& to = {});
    // A packet of the game's own, from a generated MakeSendBuffer.
    void SendPacket(const SendBuffer& frame) { TransmitOrRefuse(frame, 0); }

    // 0 and empty until the welcome.
    PlayerId Id() const { return id_; }
    const std::string& Name() const { return name_; }
    const std::optional<RoomInfo>& Room() const { return room_; }
    const PartyInfo& Party() const { return party_; }
    Duration TickPeriod() const { return tickPeriod_; }
    float ViewRadius() const { return viewRadius_; }
    const ReplicatedWorld& GetWorld() const { return world_; }
    // Whether the last snapshot came by UDP.
    bool IsOnUdp() const;

protected:
    struct Pong {
        std::uint64_t clientTimeUs;
        WallTime serverTime;
        Duration tickCost;
    };

    void SendHello(const Login& login, const std::string& gameVersion = {});
    void SendQuit();
    // Of the last welcome, also after Forget.
    const std::string& ResumeToken() const { return resumeToken_; }
    // Gives it the next number, and returns that.
    std::uint32_t SendInput(Input input);
    std::uint32_t SendInput(Input input, const std::string& gameInput);
    void SendPing(std::uint64_t clientTimeUs);
    void Receive(std::uint16_t id, ConstBytes body);
    // Of the last welcome: other servers of the cluster, to resume at.
    const std::vector<Endpoint>& KnownServers() const { return servers_; }
    // For the connection that follows a redirect from a server that had welcomed the player: the game need not know.
    void KeepWelcomeQuiet(bool isQuiet) { isWelcomeQuiet_ = isQuiet; }
    // The connection has ended. The calls that are open fail with ConnectionLost.
    void Forget();

    virtual void Transmit(const SendBuffer& frame) = 0;
    // Asked before each request and each packet of the game's is transmitted. Whoever answers false owes the game an
    // onRefused for that number.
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
    // As of the last snapshot. Nothing in a room in which characters only walk on flat ground.
    std::optional<detail::OwnStep> ownStep_;

    // Lists that have more to come.
    std::vector<RoomInfo> listedRooms_;
    std::vector<Wall> walls_;
    std::vector<const Thing*> entered_;
};

}  // namespace tickroom
