#pragma once

#include <chrono>
#include <system_error>
#include <thread>

namespace tickroom {

// A server that has just ended can hold its port for a moment longer: io_uring lets go of a killed process's sockets
// late, and Windows keeps the port for connections that are still closing. This calls `bind` until the port is free,
// for up to a second of real time.
template <typename Bind>
auto BindWhenFree(Bind bind) {
    constexpr int kAttempts = 50;
    constexpr std::chrono::milliseconds kPause(20);
    for (int attempt = 1;; ++attempt) {
        try {
            return bind();
        } catch (const std::system_error& error) {
            if (error.code() != std::errc::address_in_use || attempt == kAttempts) throw;
        }
        std::this_thread::sleep_for(kPause);
    }
}

}  // namespace tickroom
