#pragma once

#include <atomic>
#include <chrono>
#include <ratio>

namespace tickroom {

using TimePoint = std::chrono::steady_clock::time_point;
using Duration = std::chrono::steady_clock::duration;
using WallTime = std::chrono::system_clock::time_point;

// The source of all time, so that tests can supply their own. Any thread may read it.
class Clock {
public:
    virtual ~Clock() = default;

    // Never goes back. Every deadline is measured on it.
    virtual TimePoint Now() const = 0;
    // The date and the time of day, for what people read. It jumps when the system's clock is set.
    virtual WallTime WallNow() const = 0;
};

// The operating system's clock, which a real server uses.
class SystemClock final : public Clock {
public:
    TimePoint Now() const override { return std::chrono::steady_clock::now(); }
    WallTime WallNow() const override { return std::chrono::system_clock::now(); }
};

// A clock for tests, which stands still until it is advanced. Its calendar starts at 1970-01-01.
class ManualClock final : public Clock {
public:
    TimePoint Now() const override { return TimePoint(Elapsed()); }
    WallTime WallNow() const override { return WallTime(std::chrono::duration_cast<WallTime::duration>(Elapsed())); }

    void Advance(Duration step) { elapsed_ += step.count(); }

private:
    Duration Elapsed() const { return Duration(elapsed_.load()); }

    std::atomic<Duration::rep> elapsed_ = 0;
};

inline double ToSeconds(Duration duration) {
    return std::chrono::duration<double>(duration).count();
}

inline double ToMilliseconds(Duration duration) {
    return std::chrono::duration<double, std::milli>(duration).count();
}

inline Duration FromSeconds(double seconds) {
    return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

}  // namespace tickroom
