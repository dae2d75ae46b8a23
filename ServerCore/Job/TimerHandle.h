#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>

#include "ServerCore/Base/Clock.h"

namespace tickroom {

namespace detail {
struct Timer;
}

// A repeating schedule. Run n is due at first + n * period, however long the runs before it took.
struct Every {
    Duration period{};
    // When the first run is due. By default that is one period from now.
    std::optional<TimePoint> first{};
    // At most this many overdue runs are made up back to back. Older ones are skipped, and counted in timers.skipped.
    std::uint32_t maxCatchUp = 3;
};

// Lets you cancel a timer, from any thread. Destroying the handle leaves the timer running.
class TimerHandle {
public:
    TimerHandle() = default;

    // No run starts after this, not even one that is due and already waits in its queue.
    // False when the timer had ended or been cancelled before.
    bool Cancel();

private:
    friend class JobTimer;
    explicit TimerHandle(std::weak_ptr<detail::Timer> timer) : timer_(std::move(timer)) {}

    std::weak_ptr<detail::Timer> timer_;
};

}  // namespace tickroom
