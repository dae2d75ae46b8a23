#include "GameServer/Host/GameSession.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <typeinfo>
#include <utility>

#include "GameServer/Admin/Traffic.h"
#include "GameServer/Host/Detail/ServerParts.h"
#include "GameServer/Host/Detail/SessionLink.h"
#include "GameServer/Room/OptionLimits.h"
#include "Protocol/OptionCount.h"
#include "Protocol/ServerPackets.h"
#include "ServerCore/Base/Frame.h"
#include "ServerCore/Base/Prefetch.h"
#include "ServerCore/Net/Gate.h"

namespace tickroom {
namespace {

// A map of tiny entries takes far longer to parse than its size says, and no real request has a large one.
constexpr std::size_t kExtraChargeForAMapsByte = 15;

}  // namespace

void GameSession::Notify(std::string_view text) {
    if (const NoticeEncoder encode = noticeEncoder_) Send(encode(text));
}

void GameSession::Dismiss(Reason reason, std::string_view text) {
    const CloseReason cause = reason == Reason::Shutdown ? CloseReason::Shutdown
                              : reason == Reason::Kicked ? CloseReason::Kicked
                                                         : CloseReason::Refused;
    // Even a reason that cannot be sent must not save the client.
    try {
        usesEnginePackets_ ? void(Send(packets::Goodbye(reason, text))) : Notify(text);
    } catch (...) {
        Disconnect(cause, std::string(text));
        throw;
    }
    Disconnect(cause, reason == Reason::Shutdown ? "" : std::string(text));
}

void GameSession::UseEnginePackets() {
    usesEnginePackets_ = true;
    SetNoticeEncoder(packets::Notice);
}

SessionPart& GameSession::GetPart(const std::type_info& type) {
    for (const Slot& slot : parts_) {
        if (*slot.type == type) return *slot.part;
    }
    const auto& factories = detail::ServerParts::Of(server_).sessionParts;
    const auto factory = factories.find(type);
    if (factory == factories.end()) {
        throw Error(fmt::format("{0} is not a session part; call AddSessionPart<{0}>() before Start", TypeName(type)));
    }
    std::unique_ptr<SessionPart> part = factory->second(*this);
    return *parts_.emplace_back(Slot{&type, std::move(part)}).part;
}

void GameSession::OnConnected() {
    server_.Env().log.Debug("session {} ({}) connected", Id(), Peer().ToString());
    server_.Sessions().Add(std::static_pointer_cast<GameSession>(shared_from_this()));
}

void GameSession::SendLastWords(CloseReason reason, std::string_view detail) {
    if (reason == CloseReason::RateLimited) {
        const std::string text = fmt::format("you have sent {}", detail);
        usesEnginePackets_ ? void(Send(packets::Goodbye(Reason::Kicked, text))) : Notify(text);
    } else if (reason == CloseReason::LoginTimeout && usesEnginePackets_) {
        Send(packets::Goodbye(Reason::Busy, "the server could not log you in in time; try again"));
    }
}

void GameSession::OnPrefetch() const {
    detail::Prefetch(link_);
}

void GameSession::OnPacket(std::uint16_t id, ConstBytes body) {
    detail::ServerParts& parts = detail::ServerParts::Of(server_);
    parts.traffic->CountIn(id, FrameHeader::kSizeBytes + body.size());
    if (const std::optional<detail::OptionCount> options = detail::CountOptions(id, body)) {
        if (!detail::NetAccess::ChargeBytes(*this, kExtraChargeForAMapsByte * body.size())) return;
        if (options->entries > detail::kMaxOptions && usesEnginePackets_) {
            server_.Env().counters["requests.too_many_options"].Add();
            Send(packets::Refused(options->request, Reason::BadRequest, detail::DescribeOptionLimits()));
            return;
        }
    }
    switch (parts.router.Dispatch(*this, id, body)) {
        case DispatchResult::Handled: break;
        case DispatchResult::UnknownId: parts.unknownPackets.Add(); break;
        case DispatchResult::BadBody: {
            const std::string text = fmt::format("{} does not parse", parts.router.NameOf(id));
            if (usesEnginePackets_) Send(packets::Goodbye(Reason::BadRequest, text));
            Disconnect(CloseReason::BadPacket, text);
        }
    }
}

void GameSession::OnEnqueued(std::span<const SendBuffer> buffers) {
    detail::ServerParts::Of(server_).traffic->CountOut(buffers);
}

void GameSession::OnDisconnected(CloseReason reason, std::string_view /*detail*/) {
    using enum CloseReason;
    wasDropped_ = reason == PeerClosed || reason == ConnectionLost || reason == IdleTimeout ||
                  reason == SendQueueFull || reason == BadStream || reason == Shutdown;
    server_.Sessions().Remove(Id());
    link_ = nullptr;
    // Newest first: a part may use those that its constructor asked for.
    while (!parts_.empty()) {
        const std::unique_ptr<SessionPart> part = std::move(parts_.back().part);
        parts_.pop_back();
    }
}

}  // namespace tickroom
