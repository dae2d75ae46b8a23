#pragma once

#include <atomic>
#include <memory>
#include <utility>

#include "GameServer/Room/PlayerLink.h"
#include "ServerCore/Base/Budget.h"
#include "ServerCore/Base/NetAddress.h"

namespace tickroom::detail {

// A client's connection, as the lobby sees it. Any thread.
class LobbyLink : public PlayerLink {
public:
    explicit LobbyLink(std::shared_ptr<Budget> own) : budget(std::move(own)) {}

    virtual bool IsConnected() const = 0;
    virtual NetAddress Address() const = 0;
    // Once `player` is set. It ends the time limit on logging in, and brings the player's debts to this connection.
    virtual void MarkLoggedIn() = 0;
    // Null for a client that has no lane.
    virtual const LaneOffer* Offer() const { return nullptr; }

    // For each ping and input. One that follows the welcome shows that the client has its new resume token.
    void NoteAnswer() { hasAnswered.store(player != 0, std::memory_order_relaxed); }

    const std::shared_ptr<Budget> budget;
    // The lobby sets it with the welcome.
    std::atomic<PlayerId> player = 0;
    std::atomic<bool> hasAnswered = false;
    // A leave is waiting for the lobby with no join behind it, so another leave would change nothing.
    std::atomic<bool> endsWithLeave = false;
    // A room will take what is posted. Whoever posts a call reads this afterwards, and if it is false has the lobby
    // look at the link. The lobby clears it before it looks, so one of the two always sees the call.
    std::atomic<bool> isInARoom = false;
};

using LinkRef = std::shared_ptr<LobbyLink>;

}  // namespace tickroom::detail
