#pragma once

#include <mutex>
#include <string_view>

#include "ServerCore/Base/Environment.h"
#include "ServerCore/Base/TokenBucket.h"

namespace tickroom::detail {

// Logs ticks that took longer than their period. All of a server's rooms share one, since on a machine that is
// overloaded they all overrun together. Any thread.
class OverrunLog {
public:
    static constexpr double kLinesPerSecond = 1;
    static constexpr double kBurstLines = 5;

    explicit OverrunLog(const Environment& env) : env_(env), budget_(kLinesPerSecond, kBurstLines, env.clock.Now()) {}

    // False if too many have been logged of late.
    bool TryLog(std::string_view room, std::string_view text) {
        const std::lock_guard lock(mutex_);
        if (!budget_.TryTake(env_.clock.Now())) return false;
        env_.log.Warning("{}: {}", room, text);
        return true;
    }

private:
    const Environment env_;
    std::mutex mutex_;
    TokenBucket budget_;
};

}  // namespace tickroom::detail
