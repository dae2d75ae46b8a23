#include "GameServer/Host/Player.h"

#include <cstdint>
#include <string>
#include <utility>

#include "GameServer/Host/Charges.h"
#include "GameServer/Host/Detail/Lanes.h"
#include "GameServer/Host/Detail/ServerParts.h"
#include "GameServer/Host/Detail/SessionLink.h"
#include "GameServer/Lobby/Lobby.h"
#include "Protocol/ServerPackets.h"

namespace tickroom {

Player::~Player() {
    if (!link_) return;
    const detail::ServerParts& parts = detail::ServerParts::Of(session_.GetServer());
    if (link_->lane) parts.lanes->Remove(*link_);
    // A dropped player's seat is held for them, so a client that keeps dropping new guests would fill the rooms.
    const bool mayResume = session_.wasDropped_ && (Id() == 0 || detail::TryCharge(session_, detail::Cost::Seats));
    parts.lobby->DoEssential(&detail::Lobby::Disconnect, link_, mayResume);
}

PlayerId Player::Id() const {
    return link_ ? link_->player.load() : 0;
}

bool Player::PostToRoom(std::string type, std::string bytes) {
    if (Id() == 0) return false;
    if (link_->Post(detail::GameMessage{Id(), std::move(type), std::move(bytes)})) return true;
    session_.GetServer().Env().counters["messages.dropped"].Add();
    return false;
}

bool Player::RequireHello() {
    if (link_) return true;
    session_.UseEnginePackets();
    session_.Dismiss(Reason::BadRequest, "the first packet must be a hello");
    return false;
}

bool Player::RequireWelcome(std::uint32_t request) {
    if (Id() != 0) return true;
    session_.GetServer().Env().counters["packets.before_login"].Add();
    if (RequireHello()) session_.Send(packets::Refused(request, Reason::Denied, "wait for the welcome"));
    return false;
}

bool Player::AdmitRequest(std::uint32_t request) {
    if (!RequireHello()) return false;
    if (detail::TryCharge(session_, detail::Cost::Requests)) return true;
    session_.Send(packets::Refused(request, Reason::Busy, "you are sending these too fast"));
    return false;
}

}  // namespace tickroom
