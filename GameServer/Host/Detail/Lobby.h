#pragma once

#include <unordered_map>

#include "GameServer/Host/Detail/LobbyPlayer.h"
#include "GameServer/Room/Detail/Checkpoint.h"
#include "GameServer/Room/Detail/RoomHost.h"
#include "GameServer/Store/SaveQueue.h"
#include "ServerCore/Base/Environment.h"

namespace tickroom {
class Server;
}

namespace tickroom::detail {

class ReplayFiles;

// Decides who is in which room. Everything but play goes through this one queue, so joins, leaves, moves and closes
// have one order and need no lock. The public functions are its jobs; one from a connection that is no longer its
// player's does nothing.
class Lobby final : public JobQueue, private RoomHost, private Matchmaker::Owner {
public:
    using Link = std::shared_ptr<SessionLink>;

    // Throws Error if the game's schema is too large to send.
    Lobby(Server& server, ReplayFiles* replays);

    // Restores the players and rooms of the last process. Throws Error if the store cannot be read.
    void Begin();
    // Lets the moves that have begun end, saves every room, and calls `done`. Then it changes nothing more.
    void Suspend(std::function<void()> done);

    void Connect(const Link& link, PlayerId id, const std::string& name);
    void Resume(const Link& link, PlayerId id, const std::string& tokenHash);
    void Disconnect(const Link& link, bool mayResume);
    void ListRooms(const Link& link, std::uint32_t request, const std::string& type, const Options& filter);
    void Join(const Link& link, std::uint32_t request, const RoomRequest& wanted);
    void Leave(const Link& link);
    void Chat(const Link& link, ChatLine line);

    void Create(const RoomRequest& wanted);
    void Move(PlayerId id, const RoomRequest& wanted);
    void Kick(PlayerId id, Reason reason, const std::string& text);
    void SavePlayer(PlayerId id, std::function<void()> onDurable);
    void Announce(const std::string& text);
    void SetDraining(bool isDraining) { isDraining_ = isDraining; }

    // For its own jobs to read.
    const std::unordered_map<PlayerId, LobbyPlayer>& Players() const { return players_; }
    const std::vector<std::unique_ptr<Listing>>& Rooms() const { return matchmaker_.All(); }
    const Listing* FindRoom(std::string_view id) { return matchmaker_.Find(id); }
    LobbyPlayer* FindByName(const std::string& name);
    bool IsDraining() const { return isDraining_ || isSuspending_; }

private:
    void Report(RoomReport report) override;
    void Save(RoomSave save) override;
    void OpenRoom(Listing& listing) override;
    void CloseRoom(Listing& listing) override;

    std::shared_ptr<PlayRoom> MakeRoom(const Listing& listing, RoomStart start);
    void Restore();
    void RestoreRoom(Checkpoint checkpoint);
    void SetAside(const std::string& id, const std::string& bytes, const std::string& why);
    void SuspendRoomsOnceSettled();

    void OnLoaded(PlayerInfo info, const std::optional<std::string>& failure);
    LobbyPlayer& Add(PlayerInfo info);
    void Welcome(LobbyPlayer& player, const Link& link);
    void AwaitResume(LobbyPlayer& player);
    void StopAwaiting(LobbyPlayer& player);
    void Dismiss(LobbyPlayer& player);
    void Remove(LobbyPlayer& player);

    void Hear(RoomReport report);
    void Act(RoomReport& report);
    void SetAwaitsRoom(LobbyPlayer& player, bool awaits);
    void OnEntered(LobbyPlayer& player, const std::optional<std::string>& refusal);
    void OnLeft(LobbyPlayer& player, std::optional<std::string> state);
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
    SaveQueue& saves_;
    ReplayFiles* const replays_;
    const SendBuffer schema_;
    Matchmaker matchmaker_;
    std::unordered_map<PlayerId, LobbyPlayer> players_;
    std::unordered_map<std::string, PlayerId> idsByName_;
    std::unordered_map<PlayerId, Link> loading_;
    std::unordered_map<std::string, std::size_t> awaitedByAddress_;
    std::size_t awaitedPlayers_ = 0;
    std::uint64_t lastNameNumber_ = 0;
    TokenBucket serverChatBudget_;

    std::size_t awaitedAnswers_ = 0;  // From rooms.
    bool isDraining_ = false;
    bool isSuspending_ = false;
    bool roomsAreSuspending_ = false;
    std::function<void()> onSuspended_;
};

void AddEnginePackets(Server& server);

}  // namespace tickroom::detail
