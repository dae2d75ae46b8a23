#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "ServerCore/Base/Error.h"
#include "Tools/CClient/Events.h"

// What a C program's handle stands for.
struct TickroomClient {
    tickroom::detail::EventQueue events;
    tickroom::Client client;
    std::string lastError;
    // What has been handed out since the last poll.
    std::deque<TickroomRecord> records;
    std::optional<tickroom::detail::RoomForC> room;
};

namespace tickroom::detail {

// No exception may reach a caller in C. After one, the result is false, 0 or null.
template <typename Function>
auto Catching(TickroomClient* handle, const Function& function) noexcept -> decltype(function()) {
    try {
        return function();
    } catch (...) {
        handle->lastError = CurrentExceptionText();
        return {};
    }
}

inline const char* OrEmpty(const char* text) {
    return text ? text : "";
}

}  // namespace tickroom::detail
