#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "GameServer/Host/Detail/ServerLane.h"
#include "GameServer/Host/GameSession.h"
#include "GameServer/Lobby/LobbyLink.h"
#include "GameServer/Login/Logins.h"

namespace tickroom::wire {
class C_INPUT;  // NOLINT(readability-identifier-naming): protoc keeps the name of the message
}

namespace tickroom::detail {

// A GameSession, as the logins, the lobby and the rooms see it. The session holds this through its Player until it
// disconnects, which ends the cycle. Any thread.
class SessionLink final : public LobbyLink, public LoginClient, public std::enable_shared_from_this<SessionLink> {
public:
    explicit SessionLink(GameSession& session);

    void Enqueue(std::span<const SendBuffer> buffers) override;
    void Flush() override;
    void Prefetch() const override;
    std::size_t QueuedBytes() const override { return session_->QueuedBytes(); }
    void Close(Reason reason, std::string_view text) override { session_->Dismiss(reason, text); }

    bool IsConnected() const override { return session_->IsConnected(); }
    NetAddress Address() const override { return session_->Peer(); }
    void MarkLoggedIn() override;
    void Accept(Caller caller) override;
    void Refuse(Reason reason, std::string_view text) override { Close(reason, text); }
    const LaneOffer* Offer() const override { return lane_ ? &lane_->Offer() : nullptr; }

    // From the session or the lane.
    void TakeInput(const wire::C_INPUT& input);

    // These four are for Lanes.
    void SetLane(std::unique_ptr<ServerLane> own);
    ServerLane& GetLane() const { return *lane_; }
    void PrefetchLane() const;
    // A client whose inputs all go as datagrams is not idle.
    void NoteDatagram(TimePoint now);

    // A request to change an account is waiting for the logins.
    std::atomic<bool> isShowingCredentials = false;
    // Calls that have no answer yet.
    std::atomic<std::size_t> openCalls = 0;

private:
    const std::shared_ptr<GameSession> session_;
    std::unique_ptr<ServerLane> lane_;
    std::atomic<TimePoint> activityNotedAt_{};
};

}  // namespace tickroom::detail
