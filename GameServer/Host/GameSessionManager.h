#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "ServerCore/Base/SendBuffer.h"

namespace tickroom {

class GameSession;

// The sessions that are connected to one server, from Server::Sessions. Any thread may use it.
class GameSessionManager {
public:
    std::size_t Count() const;
    // Takes a Session::Id, and not a PlayerId. Returns null once that session has disconnected.
    std::shared_ptr<GameSession> Find(std::uint64_t id) const;
    std::vector<std::shared_ptr<GameSession>> All() const;

    // Sends the same bytes to every session, including those that have not logged in.
    void Broadcast(const SendBuffer& buffer) const;

private:
    friend class GameSession;

    void Add(std::shared_ptr<GameSession> session);
    void Remove(std::uint64_t id);

    mutable std::mutex mutex_;
    std::unordered_map<std::uint64_t, std::shared_ptr<GameSession>> sessions_;
};

}  // namespace tickroom
