#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "Protocol/Result.h"
#include "ServerCore/Base/Environment.h"

namespace tickroom {
class GameDefinition;
class JobQueue;
}  // namespace tickroom

namespace tickroom::detail {

class Lobby;
class SessionLink;

// Takes each call of a client to whoever serves it: the game queue, or the player's room. It is filled before the
// server starts, and then any thread may begin a call.
class Calls {
public:
    // Of one client's calls that have no answer yet.
    static constexpr std::size_t kMaxOpen = 64;

    using Serve = std::function<void(PlayerId, const std::string& body, OnResult<std::string> reply)>;

    // As in C_CALL.
    struct Request {
        std::uint32_t number = 0;
        std::string name;
        std::string body;
        std::uint32_t lastTick = 0;
    };

    Calls(const Environment& env, JobQueue& gameQueue, Duration timeLimit)
        : env_(env), gameQueue_(gameQueue), timeLimit_(timeLimit) {}

    // These two throw Error for a call that would be served in two ways.
    void Add(const std::string& name, Serve serve);
    void AddThoseOfRooms(const GameDefinition& game);

    std::vector<std::string> Names() const;

    // The client gets exactly one answer, unless its connection ends first.
    void Begin(const std::shared_ptr<SessionLink>& link, Lobby& lobby, Request call) const;

private:
    Result<> Admit(const SessionLink& link, const std::string& name) const;
    void Answer(SessionLink& link, std::uint32_t number, const Result<std::string>& result) const;

    const Environment env_;
    JobQueue& gameQueue_;
    const Duration timeLimit_;
    std::map<std::string, Serve> servedOutside_;
    std::set<std::string> servedInRooms_;
};

}  // namespace tickroom::detail
