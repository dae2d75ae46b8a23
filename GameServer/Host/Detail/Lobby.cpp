// The lobby's players and rooms: how they begin and end. LobbyMoves.cpp takes players between rooms.

#include "GameServer/Host/Detail/Lobby.h"

#include <random>

#include "GameServer/Host/Detail/ReplayFiles.h"
#include "GameServer/Host/Server.h"
#include "GameServer/Room/Detail/PlayRoom.h"
#include "Protocol/ServerPackets.h"
#include "ServerCore/Base/Text.h"

namespace tickroom::detail {
namespace {

constexpr std::size_t kMaxNameCharacters = 32;

}  // namespace

Lobby::Lobby(Server& server, ReplayFiles* replays)
    : JobQueue(server.Jobs(), "lobby"),
      server_(server),
      env_(server.Env()),
      replays_(replays),
      schema_(packets::Describe(server.Game().Describe())),
      matchmaker_(env_.clock, server.Game(), *this, {server.Config().maxRooms, server.Config().reservationTimeout}),
      serverChatBudget_(static_cast<double>(server.Config().chat.serverLinesPerSecond),
                        static_cast<double>(server.Config().chat.burst), env_.clock.Now()) {}

void Lobby::Begin() {
    DoTimer(Every{std::chrono::seconds(1)}, [this] { matchmaker_.Sweep(); });
}

void Lobby::End() {
    for (const std::unique_ptr<Listing>& listing : matchmaker_.All()) listing->isClosing = true;
    matchmaker_.Sweep();
}

void Lobby::Connect(const Link& link, const std::string& name) {
    if (CountCharacters(name) > kMaxNameCharacters || EscapeControls(name) != name) {
        link->Close(Reason::BadRequest,
                    fmt::format("a name has at most {} characters, and no control characters", kMaxNameCharacters));
        return;
    }
    const PlayerId id = ++lastPlayer_;
    const LobbyPlayer& player = players_[id] = {{id, fmt::format("{}#{}", name.empty() ? "Guest" : name, id)}, link};
    idsByName_[player.info.name] = id;
    link->player = id;
    link->GetSession().MarkLoggedIn();
    link->Enqueue({&schema_, 1});
    link->Send(packets::Welcome(id, player.info.name));
}

void Lobby::Disconnect(const Link& link) {
    LobbyPlayer* player = Find(link);
    if (!player) return;
    player->isGone = true;
    Advance(*player);
}

void Lobby::Kick(PlayerId id, const std::string& reason) {
    if (const LobbyPlayer* player = Find(id)) player->link->Close(Reason::Kicked, reason);
}

void Lobby::ListRooms(const Link& link, std::uint32_t request, const std::string& type, const Options& filter) {
    try {
        if (Find(link)) link->Send(packets::RoomList(request, matchmaker_.List(type, filter)));
    } catch (const Refusal& refusal) {
        link->Send(packets::Refused(request, refusal.reason, refusal.what()));
    }
}

void Lobby::Create(const RoomRequest& wanted) {
    matchmaker_.Create(wanted);
}

void Lobby::OpenRoom(Listing& listing) {
    const ServerConfig& config = server_.Config();
    std::random_device random;
    const Duration period = listing.type.tickPeriod > Duration::zero() ? listing.type.tickPeriod : config.TickPeriod();
    RoomStart start{listing.id, listing.type.name, listing.options, std::uint64_t{random()} << 32 | random(), period};
    listing.room =
        std::make_shared<PlayRoom>(server_.Jobs(), server_.Game(), std::move(start), static_cast<RoomHost&>(*this));
    listing.room->DoEssential(
        &PlayRoom::Begin, Recording{replays_ ? replays_->Create(listing.room->Name()) : nullptr, config.ticksPerHash});
    listing.room->Open(listing.phase);
    env_.log.Info("room {} opened", listing.room->Name());
}

void Lobby::CloseRoom(Listing& listing) {
    listing.room->Close();
    listing.room->DoEssential(&PlayRoom::End);
    env_.log.Info("room {} closed", listing.room->Name());
}

LobbyPlayer* Lobby::Find(PlayerId id) {
    const auto found = players_.find(id);
    return found == players_.end() ? nullptr : &found->second;
}

LobbyPlayer* Lobby::Find(const Link& link) {
    LobbyPlayer* player = Find(link->player);
    return player && player->link == link ? player : nullptr;
}

}  // namespace tickroom::detail
