#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Room/OverrunLog.h"
#include "GameServer/Scene/TickProfiler.h"

namespace tickroom::detail {

// See ComponentMeter.
using BytesByComponent = std::vector<std::pair<std::string_view, std::uint64_t>>;

// A tick that was timed exactly. It never changes, so any thread may read it.
struct TimedTick {
    std::uint64_t tick = 0;
    TimePoint began;
    Duration time{};
    TickTimes times;
    BytesByComponent bytes;
};

struct Overrun {
    std::uint64_t tick = 0;
    Duration time{};
    std::string text;
};

// Both lists are oldest first.
struct ProfileReport {
    std::string room;
    Duration tickPeriod{};
    std::vector<std::shared_ptr<const TimedTick>> ticks{};
    std::vector<Overrun> overruns{};
};

// Keeps a room's recent timings for the console, and explains the ticks that overrun. It belongs to its room's queue.
class RoomProfile {
public:
    static constexpr std::size_t kMaxTicks = 100;
    static constexpr std::size_t kMaxOverruns = 10;
    // Each look has the ticks of the next few seconds timed exactly.
    static constexpr Duration kWatchTime = std::chrono::seconds(5);
    static constexpr Duration kKeepTime = std::chrono::minutes(1);
    static constexpr Duration kTimeBetweenLogLines = std::chrono::seconds(10);

    // Without a shared log, it makes one of its own.
    RoomProfile(const Environment& env, std::string room, Duration tickPeriod, TickProfiler& profiler,
                std::shared_ptr<OverrunLog> log);

    void BeginTick();
    // Returns how long the tick took. It measures the components' bytes only while somebody is looking.
    Duration EndTick(std::uint64_t tick, const std::function<BytesByComponent()>& measureBytes);

    ProfileReport Watch();

private:
    void NoteOverrun(std::uint64_t tick, Duration time);

    // What every tick uses comes first, to share a cache line.
    const Clock& clock_;
    TickProfiler& profiler_;
    const Duration tickPeriod_;
    TimePoint tickBegan_;
    std::optional<TimePoint> lastLookAt_;
    bool isWatched_ = false;

    Counter& overrunCount_;
    const std::shared_ptr<OverrunLog> log_;
    ProfileReport report_;
    std::optional<TimePoint> lastLoggedAt_;
    std::uint64_t unloggedOverruns_ = 0;
};

}  // namespace tickroom::detail
