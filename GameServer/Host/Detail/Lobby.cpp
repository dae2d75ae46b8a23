// The lobby's rooms: how they open and close. The files beside this one have its other jobs.

#include "GameServer/Host/Detail/Lobby.h"

#include "GameServer/Host/Detail/ReplayFiles.h"
#include "GameServer/Host/Detail/Secrets.h"
#include "GameServer/Host/Server.h"
#include "GameServer/Room/Detail/PlayRoom.h"
#include "Protocol/ServerPackets.h"

namespace tickroom::detail {

Lobby::Lobby(Server& server, ReplayFiles* replays)
    : JobQueue(server.Jobs(), "lobby"),
      server_(server),
      env_(server.Env()),
      saves_(server.Saves()),
      replays_(replays),
      schema_(packets::Describe(server.Game().Describe())),
      matchmaker_(env_.clock, server.Game(), *this, {server.Config().maxRooms, server.Config().reservationTimeout}),
      serverChatBudget_(static_cast<double>(server.Config().chat.serverLinesPerSecond),
                        static_cast<double>(server.Config().chat.burst), env_.clock.Now()) {}

void Lobby::Begin() {
    Restore();
    DoTimer(Every{std::chrono::seconds(1)}, [this] {
        if (!isSuspending_) matchmaker_.Sweep();
    });
}

void Lobby::ListRooms(const Link& link, std::uint32_t request, const std::string& type, const Options& filter) {
    try {
        if (Find(link)) link->Send(packets::RoomList(request, matchmaker_.List(type, filter)));
    } catch (const Refusal& refusal) {
        link->Send(packets::Refused(request, refusal.reason, refusal.what()));
    }
}

void Lobby::Create(const RoomRequest& wanted) {
    if (isSuspending_) return;
    const auto& all = matchmaker_.All();
    const auto open = std::ranges::find_if(all, [&](const std::unique_ptr<Listing>& it) {
        return it->type.name == wanted.type && it->isPrivate == wanted.isPrivate &&
               std::ranges::includes(it->options, wanted.options);
    });
    (open == all.end() ? matchmaker_.Create(wanted) : **open).isServersOwn = true;
}

std::shared_ptr<PlayRoom> Lobby::MakeRoom(const Listing& listing, RoomStart start) {
    const ServerConfig& config = server_.Config();
    start.tickPeriod = listing.type.tickPeriod > Duration::zero() ? listing.type.tickPeriod : config.TickPeriod();
    const PlayRoomSettings settings{listing.isPrivate, listing.isLocked, config.savePeriod, config.ticksPerHash};
    return std::make_shared<PlayRoom>(server_.Jobs(), server_.Game(), std::move(start), settings,
                                      static_cast<RoomHost&>(*this));
}

void Lobby::OpenRoom(Listing& listing) {
    if (!listing.room) listing.room = MakeRoom(listing, {listing.id, listing.type.name, listing.options, RandomBits()});
    listing.room->DoEssential(&PlayRoom::Begin, replays_ ? replays_->Create(listing.room->Name()) : nullptr);
    listing.room->Open(listing.phase);
    env_.log.Info("room {} opened", listing.room->Name());
}

void Lobby::Save(RoomSave save) {
    WriteBatch batch;
    for (auto& [player, state] : save.characters)
        batch.Put(Shelf::Characters, std::to_string(player), std::move(state));
    if (save.checkpoint)
        save.checkpoint->empty() ? batch.Erase(Shelf::Checkpoints, save.room)
                                 : batch.Put(Shelf::Checkpoints, save.room, std::move(*save.checkpoint));
    if (!batch.rows.empty()) saves_.Write(std::move(batch));
    for (std::function<void()>& callback : save.onDurable) saves_.Write({}, std::move(callback));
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

LobbyPlayer* Lobby::FindByName(const std::string& name) {
    const auto found = idsByName_.find(name);
    return found == idsByName_.end() ? nullptr : Find(found->second);
}

LobbyPlayer* Lobby::Find(const Link& link) {
    LobbyPlayer* player = Find(link->player);
    return player && player->link == link ? player : nullptr;
}

}  // namespace tickroom::detail
