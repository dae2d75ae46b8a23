#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>

#include "GameServer/Console/GameMessages.h"
#include "Tools/Client/Client.h"

namespace tickroom::detail {

// One test player of the playground: an ordinary client of the server, which the page steers, and whose news it
// fetches. It belongs to the playground's queue. Each body is the JSON that the page has posted.
class PlaygroundPlayer {
public:
    static constexpr std::size_t kMaxEvents = 200;
    static constexpr std::size_t kMaxEventBytes = 8192;
    // So a page that has been closed or hidden holds no button.
    static constexpr Duration kSteeringTime = std::chrono::seconds(1);

    PlaygroundPlayer(const Clock& clock, const GameMessages& messages, ClientOptions options);

    void Poll();
    Duration TimeSinceSync() const { return clock_.Now() - syncedAt_; }

    // Takes the steering, and returns the player's state and the events that the page lacks.
    ConsoleJson Sync(const ConsoleJson& body);
    void Join(const ConsoleJson& body);
    void Send(const ConsoleJson& body);
    void Call(const ConsoleJson& body);

private:
    void Note(const char* kind, const std::string& name, const std::string& text);

    const Clock& clock_;
    const GameMessages& messages_;
    TimePoint syncedAt_;
    const char* state_ = "connecting";
    std::deque<ConsoleJson> events_;
    std::uint64_t lastEvent_ = 0;
    // Last, since its callbacks use the rest.
    Client client_;
};

}  // namespace tickroom::detail
