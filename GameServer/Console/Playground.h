#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "GameServer/Console/ConsoleSetup.h"
#include "GameServer/Console/GameMessages.h"
#include "ServerCore/Job/JobQueue.h"

namespace tickroom::detail {

class PlaygroundPlayer;

// The console's test players. They live in the server, so the page needs no generated code, and reaches nothing but the
// admin port. Its functions are its jobs, and throw Failure for a bad request.
class Playground final : public JobQueue {
public:
    static constexpr std::size_t kMaxPlayers = 8;
    static constexpr Duration kIdleTime = std::chrono::minutes(2);
    // Its players log in by this method, so they get in whichever others the game has switched off.
    static constexpr const char* kLoginMethod = "tickroom-console";

    Playground(JobSystem& jobs, const ConsoleSetup& setup, std::string loginSecret);
    ~Playground() override;

    ConsoleJson Describe() const;
    ConsoleJson AddPlayer(const ConsoleJson& body);
    // The action is "sync", "join", "send", "call" or "quit".
    ConsoleJson Act(const std::string& key, const std::string& action, const ConsoleJson& body);
    void RemoveAll();

private:
    void PollAll();

    const ConsoleSetup& setup_;
    const std::string loginSecret_;
    const GameMessages messages_;
    std::optional<std::uint16_t> port_;
    std::map<std::string, std::unique_ptr<PlaygroundPlayer>> players_;
    TimerHandle poller_;
};

}  // namespace tickroom::detail
