#include "GameServer/Host/Detail/SessionLink.h"

#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <span>
#include <utility>

#include "GameServer/Host/Detail/ServerParts.h"
#include "GameServer/Lobby/Lobby.h"
#include "Protocol/WireConversions.h"
#include "ServerCore/Base/MemoryReserve.h"
#include "ServerCore/Base/Prefetch.h"
#include "ServerCore/Net/Gate.h"

namespace tickroom::detail {

SessionLink::SessionLink(GameSession& session)
    : LobbyLink(NetAccess::BudgetOf(session)),
      session_(std::static_pointer_cast<GameSession>(session.shared_from_this())) {}

// A connection and its I/O thread outlive a room that runs out of memory.
void SessionLink::Enqueue(std::span<const SendBuffer> buffers) {
    const MemoryReserve::Essential essential;
    session_->Enqueue(buffers);
}

void SessionLink::Flush() {
    const MemoryReserve::Essential essential;
    session_->Flush();
    if (lane_) lane_->Flush();
}

void SessionLink::Prefetch() const {
    session_->Prefetch();
    detail::Prefetch(lane_.get());
}

void SessionLink::TakeInput(const wire::C_INPUT& input) {
    NoteAnswer();
    if (input.game_input().size() > StepFunction::kMaxInputBytes) {
        Close(Reason::BadRequest, fmt::format("a game's input has at most {} bytes", StepFunction::kMaxInputBytes));
    } else if (!Post(FromWire(input), input.game_input())) {
        session_->GetServer().Env().counters["inputs.dropped"].Add();
    }
}

void SessionLink::SetLane(std::unique_ptr<ServerLane> own) {
    lane_ = std::move(own);
    lane = lane_.get();
}

void SessionLink::PrefetchLane() const {
    detail::Prefetch(lane_.get());
    detail::Prefetch(budget.get(), Budget::kHotBytes);
}

// Not for each datagram, since the connection is not in the cache.
void SessionLink::NoteDatagram(TimePoint now) {
    constexpr Duration kPeriod = std::chrono::milliseconds(250);
    if (now - activityNotedAt_.load(std::memory_order_relaxed) < kPeriod) return;
    activityNotedAt_.store(now, std::memory_order_relaxed);
    NetAccess::NoteActivity(*session_);
}

void SessionLink::MarkLoggedIn() {
    session_->MarkLoggedIn();
    // A connection that has ended has left its budget to another.
    if (IsConnected()) ServerParts::Of(session_->GetServer()).budgets->Assign(budget, player);
}

void SessionLink::Accept(Caller caller) {
    Lobby& lobby = *ServerParts::Of(session_->GetServer()).lobby;
    lobby.DoEssential(&Lobby::Admit, LinkRef(shared_from_this()), std::move(caller));
}

}  // namespace tickroom::detail
