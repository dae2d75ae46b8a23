// The handlers of Protocol/Tickroom.proto. They run on an I/O thread, and pass requests on to the lobby.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "EngineServerHandler.h"
#include "GameServer/Host/Charges.h"
#include "GameServer/Host/Detail/Lanes.h"
#include "GameServer/Host/Detail/ServerParts.h"
#include "GameServer/Host/Detail/SessionLink.h"
#include "GameServer/Host/Player.h"
#include "GameServer/Lobby/Lobby.h"
#include "GameServer/Login/Logins.h"
#include "GameServer/Social/Social.h"
#include "Protocol/ServerPackets.h"
#include "Protocol/WireConversions.h"
#include "ServerCore/Base/Text.h"

namespace tickroom {
namespace {

using detail::Lobby;

Lobby& LobbyOf(const GameSession& session) {
    return *detail::ServerParts::Of(session.GetServer()).lobby;
}

// False, with the client told, if the lobby's queue is full.
template <typename... Arguments>
bool AskLobby(GameSession& session, std::uint32_t request, Arguments&&... arguments) {
    if (LobbyOf(session).DoAsync(std::forward<Arguments>(arguments)...)) return true;
    session.Send(packets::Refused(request, Reason::Busy, "the server is too busy"));
    return false;
}

// False, with the client told, if it may not hold that many seats for others.
bool AdmitReservations(GameSession& session, const wire::C_JOIN& packet) {
    const auto seats = static_cast<std::size_t>(packet.reserve_for_size());
    const std::size_t most = detail::SeatBurstOf(session.GetServer().Config());
    if (most > 0 && seats > most) {
        session.GetServer().Env().counters["seats.too_many"].Add();
        session.Send(packets::Refused(packet.request(), Reason::BadRequest,
                                      fmt::format("a join reserves at most {} seats", most)));
    } else if (seats > 0 && !detail::TryCharge(session, detail::Cost::Seats, seats)) {
        session.Send(packets::Refused(packet.request(), Reason::Busy, "you are reserving seats too fast"));
    } else {
        return true;
    }
    return false;
}

}  // namespace

void detail::AddEnginePackets(Server& server) {
    server.AddSessionPart<Player>();
    server.AddPackets<EngineServerHandler>();
}

void EngineServerHandler::Handle_C_HELLO(Session& session, const wire::C_HELLO& packet) {
    Player& player = session.Get<Player>();
    const std::string& wanted = session.GetServer().Game().clientVersion;
    session.UseEnginePackets();
    if (player.link_) {
        session.Dismiss(Reason::BadRequest, "a second hello");
    } else if (packet.protocol_version() != kProtocolVersion) {
        session.Dismiss(Reason::VersionMismatch, fmt::format("the client speaks protocol version {}, and the server {}",
                                                             packet.protocol_version(), kProtocolVersion));
    } else if (!wanted.empty() && packet.game_version() != wanted) {
        session.Dismiss(Reason::VersionMismatch,
                        fmt::format("the client has version '{}' of the game, and the server needs '{}'",
                                    FitUtf8(packet.game_version(), 64), wanted));
    } else if (packet.ByteSizeLong() > detail::Logins::kMaxCredentialsBytes) {
        session.Dismiss(Reason::BadRequest, "a hello has at most 16,384 bytes");
    } else {
        player.link_ = std::make_shared<detail::SessionLink>(session);
        session.link_ = player.link_.get();
        const detail::ServerParts& parts = detail::ServerParts::Of(session.GetServer());
        player.link_->takesPackedSnapshots = packet.packed_snapshots();
        if (packet.packed_snapshots() && packet.udp() && parts.lanes) parts.lanes->Add(player.link_);
        parts.logins->Begin(player.link_,
                            {packet.method(), packet.name(), packet.secret(), session.Peer(), packet.character()});
    }
}

void EngineServerHandler::Handle_C_PING(Session& session, const wire::C_PING& packet) {
    const std::shared_ptr<detail::SessionLink>& link = session.Get<Player>().link_;
    if (link) link->NoteAnswer();
    session.Send(packets::Pong(packet.client_time_us(), session.GetServer().Env().clock.WallNow(),
                               link ? link->tickCost.load() : Duration()));
}

void EngineServerHandler::Handle_C_LIST_ROOMS(Session& session, const wire::C_LIST_ROOMS& packet) {
    Player& player = session.Get<Player>();
    if (!player.AdmitRequest(packet.request())) return;
    AskLobby(session, packet.request(), &Lobby::ListRooms,
             detail::RoomLister::Request{player.link_, packet.request(), packet.type(),
                                         Options(packet.filter().begin(), packet.filter().end())});
}

void EngineServerHandler::Handle_C_JOIN(Session& session, const wire::C_JOIN& packet) {
    Player& player = session.Get<Player>();
    if (!player.AdmitRequest(packet.request()) || !AdmitReservations(session, packet)) return;
    player.link_->endsWithLeave = false;
    const detail::JoinOrigin origin{packet.request(), player.link_->NextBarrier()};
    if (AskLobby(session, packet.request(), &Lobby::Join, player.link_, FromWire(packet), origin))
        player.link_->RaiseBarrier();
}

void EngineServerHandler::Handle_C_LEAVE(Session& session, const wire::C_LEAVE& /*packet*/) {
    const std::shared_ptr<detail::SessionLink>& link = session.Get<Player>().link_;
    if (!link || link->endsWithLeave.exchange(true)) return;
    LobbyOf(session).DoEssential(&Lobby::Leave, link, link->NextBarrier());
    link->RaiseBarrier();
}

void EngineServerHandler::Handle_C_QUIT(Session& session, const wire::C_QUIT& /*packet*/) {
    session.Disconnect(CloseReason::Requested);
}

void EngineServerHandler::Handle_C_INPUT(Session& session, const wire::C_INPUT& packet) {
    if (session.link_) session.link_->TakeInput(packet);
}

void EngineServerHandler::Handle_C_CHAT(Session& session, const wire::C_CHAT& packet) {
    Player& player = session.Get<Player>();
    if (packet.text().empty() || !player.RequireHello()) return;
    const std::size_t maxCharacters = session.GetServer().Config().chat.maxCharacters;
    if (CountCharacters(packet.text()) > maxCharacters) {
        session.GetServer().Env().counters["chat.too_long"].Add();
        session.Send(
            packets::Refused(0, Reason::BadRequest, fmt::format("a line has at most {} characters", maxCharacters)));
        return;
    }
    std::optional<std::string> text = detail::TryChargeChat(session, packet.text());
    const auto scope = static_cast<ChatScope>(packet.scope());
    if (!text) {
        session.Send(packets::Refused(0, Reason::Busy, "you are sending these too fast"));
    } else if (scope == ChatScope::Party) {
        detail::ServerParts::Of(session.GetServer()).social->Say(player.link_, std::move(*text));
    } else {
        AskLobby(session, 0, &Lobby::Chat, player.link_,
                 ChatLine{.scope = scope, .text = std::move(*text), .to = packet.to()});
    }
}

}  // namespace tickroom
