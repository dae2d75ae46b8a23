#pragma once

#include <string_view>

namespace tickroom {

// Where rooms report what players say. It is called on a room's thread, so it must not wait for a disk.
class ChatRecorder {
public:
    virtual ~ChatRecorder() = default;

    virtual void Record(std::string_view room, std::string_view player, std::string_view text) = 0;
};

}  // namespace tickroom
