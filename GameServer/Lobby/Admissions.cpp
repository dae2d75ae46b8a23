#include "GameServer/Lobby/Admissions.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "GameServer/Lobby/Redirect.h"
#include "GameServer/Login/Records.h"
#include "Protocol/ServerPackets.h"

namespace tickroom::detail {
namespace {

constexpr std::size_t kServersInAWelcome = 8;
constexpr std::size_t kMaxCallersForAPlayer = 64;

}  // namespace

void Admissions::Admit(const LinkRef& link, const Caller& caller) {
    LineUp({link, caller});
}

void Admissions::Claim(const LinkRef& link, const Caller& caller, std::function<void(LobbyPlayer*)> then) {
    LineUp({link, caller, std::move(then)});
}

void Admissions::LineUp(const Visitor& visitor) {
    const auto& [link, caller, onClaimed] = visitor;
    // Anyone can send wrong tokens for a player, so the right one does not wait behind them.
    if (roster_.Find(caller.player) && !NeedsLocating(caller)) {
        AdmitAtOnce(visitor);
        return;
    }
    std::deque<Visitor>& visitors = lines_[caller.player].visitors;
    if (visitors.size() == kMaxCallersForAPlayer) {
        // The first may be waiting for the store's answer.
        const auto hasHungUp = [](const Visitor& other) { return !other.link->IsConnected(); };
        visitors.erase(std::remove_if(visitors.begin() + 1, visitors.end(), hasHungUp), visitors.end());
    }
    if (visitors.size() == kMaxCallersForAPlayer) {
        env_.counters["logins.refused"].Add();
        link->Close(Reason::Busy, "too many connections are asking for this player; try again");
        return;
    }
    visitors.push_back(visitor);
    Serve(caller.player);
}

void Admissions::Hold(PlayerId player) {
    Line& line = lines_[player];
    line.isHeld = true;
    line.isAnswerOutdated = true;
}

void Admissions::Release(PlayerId player) {
    lines_[player].isHeld = false;
    Serve(player);
}

void Admissions::Serve(PlayerId player) {
    Line& line = lines_.at(player);
    while (!line.isHeld && !line.isLocating) {
        if (line.visitors.empty()) {
            lines_.erase(player);
            return;
        }
        const Visitor visitor = line.visitors.front();
        const bool isThere = visitor.link->IsConnected();
        if (!isThere || !NeedsLocating(visitor.caller)) {
            line.visitors.pop_front();
            if (isThere) AdmitAtOnce(visitor);
            continue;
        }
        peers_.Locate(player, visitor.caller.IsLogin(), [this, player](Whereabouts found) {
            queue_.DoEssential([this, player, answer = std::move(found)] { OnLocated(player, answer); });
        });
        line.isLocating = true;
        line.isAnswerOutdated = false;
    }
}

bool Admissions::NeedsLocating(const Caller& caller) {
    if (!IsRunning(life_)) return false;
    if (LobbyPlayer* player = roster_.Find(caller.player)) {
        // A server that has lost its lease, and does not know it yet, must not deny a token that the new owner gave
        // out.
        return peers_.IsCluster() && !caller.IsLogin() &&
               roster_.CheckToken(*player, caller.tokenHash) == Roster::TokenCheck::Unknown;
    }
    // A new guest has nothing stored, and a draining server must not claim anyone.
    return !caller.IsLogin() || (!IsGuest(caller.player) && life_ == Life::Serving);
}

void Admissions::OnLocated(PlayerId player, Whereabouts found) {
    Line& line = lines_.at(player);
    line.isLocating = false;
    if (!line.isAnswerOutdated && !line.isHeld && IsRunning(life_)) {
        const Visitor visitor = line.visitors.front();
        line.visitors.pop_front();
        AdmitLocated(visitor, std::move(found));
    }
    Serve(player);
}

void Admissions::AdmitLocated(const Visitor& visitor, Whereabouts found) {
    const auto& [link, caller, onClaimed] = visitor;
    if (onClaimed) {
        onClaimed(found.character ? &roster_.Add({caller.player, caller.name, std::move(*found.character)}) : nullptr);
    } else if (found.character) {
        Welcome(roster_.Add({caller.player, caller.name, std::move(*found.character)}), visitor);
    } else if (found.elsewhere) {
        // A server that has only just started may not be in the directory yet.
        const Directory::Peer* owner = directory_.Find(found.elsewhere->epoch);
        const bool isSilent = owner && !owner->isResponsive && peers_.IsBusUp();
        const bool isOwnLastRun = found.elsewhere->endpoint == peers_.OwnEndpoint();
        if (isSilent || isOwnLastRun) {
            link->Close(Reason::Busy, "the server that has your player does not answer; try again");
        } else {
            Redirect(env_, peers_, *link, caller, *found.elsewhere);
        }
    } else if (found.hasFailed || caller.IsLogin()) {
        link->Close(Reason::Busy, "your character cannot be loaded just now; try again");
    } else {
        RefuseToResume(visitor);
    }
}

void Admissions::AdmitAtOnce(const Visitor& visitor) {
    const auto& [link, caller, onClaimed] = visitor;
    LobbyPlayer* player = roster_.Find(caller.player);
    if (onClaimed) {
        onClaimed(player);
    } else if (!IsRunning(life_)) {
        link->Close(Reason::Shutdown,
                    caller.IsLogin() ? "this server takes no new players" : "the server is shutting down");
    } else if (player && caller.IsLogin()) {
        Welcome(*player, visitor);
    } else if (player) {
        Resume(*player, visitor);
    } else if (life_ == Life::Serving) {
        Welcome(roster_.Add({caller.player, caller.name}), visitor);
    } else if (const Directory::Peer* other = directory_.LeastLoaded()) {
        Redirect(env_, peers_, *link, caller, other->server);
    } else {
        link->Close(Reason::Shutdown, "this server takes no new players");
    }
}

void Admissions::Resume(LobbyPlayer& player, const Visitor& visitor) {
    const Roster::TokenCheck check = roster_.CheckToken(player, visitor.caller.tokenHash);
    if (check == Roster::TokenCheck::Replaced) {
        visitor.link->Close(Reason::Replaced, "this account has logged in elsewhere");
    } else if (check == Roster::TokenCheck::Unknown) {
        RefuseToResume(visitor);
    } else if (visitor.link->IsConnected()) {
        env_.counters["resumes"].Add();
        Welcome(player, visitor);
    }
}

void Admissions::RefuseToResume(const Visitor& visitor) {
    env_.counters["resumes.refused"].Add();
    visitor.link->Close(Reason::Denied, "there is nothing to resume; log in again");
}

void Admissions::Welcome(LobbyPlayer& player, const Visitor& visitor) {
    const auto& [link, caller, onClaimed] = visitor;
    const bool wasPlaying = !std::holds_alternative<place::Outside>(player.place);
    link->Enqueue({&schema_, 1});
    Greet(player, link, caller);
    transfers_.OnConnected(player, {.request = caller.request, .fallbackRoomId = caller.formerRoom});
    // The connection may have ended while it was logging in. Its Disconnect then found no player.
    if (!link->IsConnected()) Disconnect(link, wasPlaying || !caller.IsLogin());
}

void Admissions::Greet(LobbyPlayer& player, const LinkRef& link, const Caller& caller) {
    const std::string token = roster_.Connect(player, link, caller);
    // A guest who becomes an account is welcomed again, and keeps the lane.
    const LaneOffer* lane = link->player == 0 ? link->Offer() : nullptr;
    link->player = player.info.id;
    link->MarkLoggedIn();
    link->Send(packets::Welcome(player.info.id, player.info.name, token, ServersToResumeAt(), lane));
    roster_.NoteWelcomed(player);
}

void Admissions::Disconnect(const LinkRef& link, bool mayResume) {
    LobbyPlayer* player = roster_.Find(link);
    if (!player) return;
    // The room takes the client's last packets when it hears of this.
    link->LiftBarriers(std::numeric_limits<std::uint32_t>::max());
    if (!IsRunning(life_)) {
        // The server is closing its connections itself, and everyone resumes with the next.
        roster_.Await(*player);
        return;
    }
    if (mayResume) {
        roster_.Drop(*player);
    } else {
        roster_.Dismiss(*player);
    }
    transfers_.OnDisconnected(*player);
}

// This server, and the newest others, which are likeliest to outlast an upgrade.
std::vector<Endpoint> Admissions::ServersToResumeAt() const {
    if (!peers_.IsCluster()) return {};
    std::vector<Endpoint> servers{peers_.OwnEndpoint()};
    const auto& others = directory_.Peers();
    for (auto peer = others.rbegin(); peer != others.rend() && servers.size() < kServersInAWelcome; ++peer) {
        if (peer->second.isResponsive) servers.push_back(peer->second.server.endpoint);
    }
    return servers;
}

}  // namespace tickroom::detail
