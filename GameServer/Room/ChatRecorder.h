#pragma once

#include <string_view>

namespace tickroom {

// Takes the lines that players say, for the chat log. Server::Chat gives the server's own. Rooms call Record on their
// job queues, so it must be safe for several threads and must not wait for a disk.
class ChatRecorder {
public:
    virtual ~ChatRecorder() = default;

    virtual void Record(std::string_view room, std::string_view player, std::string_view text) = 0;
};

}  // namespace tickroom
