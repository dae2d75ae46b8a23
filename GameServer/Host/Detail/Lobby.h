#pragma once

#include <unordered_map>

#include "GameServer/Host/Detail/SessionLink.h"
#include "GameServer/Room/Detail/Matchmaker.h"
#include "GameServer/Room/Detail/RoomHost.h"
#include "ServerCore/Base/Environment.h"

namespace tickroom {
class Server;
}

namespace tickroom::detail {

class ReplayFiles;

// A player as the lobby has them. They outlast their connection until their room has let them go.
struct LobbyPlayer {
    // Where they are to go once their room has let them; with no room, just out of it.
    struct Errand {
        Listing* room = nullptr;
        std::uint32_t request = 0;
        std::string text;
    };

    // A request that came while they were between rooms.
    struct Wish {
        std::uint32_t request = 0;
        RoomRequest wanted;
        bool isFromClient = false;
    };

    PlayerInfo info;
    std::shared_ptr<SessionLink> link;
    // They have a seat in each of the three. The former is kept until the new room has accepted them.
    Listing* room = nullptr;
    Listing* formerRoom = nullptr;
    std::optional<Errand> next;
    std::optional<Wish> wish;
    std::uint32_t request = 0;  // That brought them to the room.
    bool awaitsRoom = false;    // For its answer to a join or a leave.
    bool isGone = false;
};

// Decides who is in which room. Everything but play goes through this one queue, so joins, leaves, moves and closes
// have one order and need no lock. The public functions are its jobs; one from a connection that is no longer its
// player's does nothing.
class Lobby final : public JobQueue, private RoomHost, private Matchmaker::Rooms {
public:
    using Link = std::shared_ptr<SessionLink>;

    // Throws Error if the game's schema is too large to send.
    Lobby(Server& server, ReplayFiles* replays);

    void Begin();
    // Closes each room as soon as it is empty.
    void End();

    void Connect(const Link& link, const std::string& name);
    void Disconnect(const Link& link);
    void ListRooms(const Link& link, std::uint32_t request, const std::string& type, const Options& filter);
    void Join(const Link& link, std::uint32_t request, const RoomRequest& wanted);
    void Leave(const Link& link);
    void Chat(const Link& link, ChatLine line);

    void Create(const RoomRequest& wanted);
    void Move(PlayerId id, const RoomRequest& wanted);
    void Kick(PlayerId id, const std::string& reason);
    void Announce(const std::string& text);

private:
    void Report(RoomReport report) override;
    void OpenRoom(Listing& listing) override;
    void CloseRoom(Listing& listing) override;

    void Hear(RoomReport report);
    void OnEntered(LobbyPlayer& player, const std::optional<std::string>& refusal);
    void OnLeft(LobbyPlayer& player, std::string state);
    void Evacuate(Listing& listing, const std::string& reason);

    void Send(LobbyPlayer& player, LobbyPlayer::Wish wish);
    void SendOut(LobbyPlayer& player, std::string text);
    void Advance(LobbyPlayer& player);
    void Grant(LobbyPlayer& player);
    void Enter(LobbyPlayer& player, Listing& listing, std::uint32_t request);
    void Release(LobbyPlayer& player, Listing*& seat);

    void Deliver(LobbyPlayer& speaker, const ChatLine& line);
    void Broadcast(const SendBuffer& frames);
    LobbyPlayer* Find(PlayerId id);
    LobbyPlayer* Find(const Link& link);

    Server& server_;
    const Environment env_;
    ReplayFiles* const replays_;
    const SendBuffer schema_;
    Matchmaker matchmaker_;
    std::unordered_map<PlayerId, LobbyPlayer> players_;
    std::unordered_map<std::string, PlayerId> idsByName_;
    PlayerId lastPlayer_ = 0;
    TokenBucket serverChatBudget_;
};

void AddEnginePackets(Server& server);

}  // namespace tickroom::detail
