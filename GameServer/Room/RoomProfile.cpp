#include "GameServer/Room/RoomProfile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "ServerCore/Base/Counters.h"

namespace tickroom::detail {
namespace {

constexpr std::size_t kMostCulprits = 3;

// The largest shares of the time, such as "script Earner.Update 80 ms, physics 4 ms". A phase stands for the engine's
// own work in it.
std::string NameCulprits(const TickTimes& times, Duration total) {
    std::vector<std::pair<Duration, std::string>> shares;
    auto engines = times.phases;
    for (const TickTimes::Row& row : times.rows) {
        shares.emplace_back(row.time, fmt::format("{} {}", NameOf(row.kind), row.name));
        engines[static_cast<std::size_t>(row.phase)] -= row.time;
    }
    for (std::size_t phase = 0; phase < kTickPhases; ++phase)
        shares.emplace_back(engines[phase], NameOf(static_cast<TickPhase>(phase)));
    std::ranges::sort(shares, std::greater());

    std::string text;
    for (std::size_t index = 0; index < kMostCulprits && shares[index].first > total / 20; ++index) {
        text += fmt::format("{}{} {:.0f} ms", index == 0 ? ": " : ", ", shares[index].second,
                            ToMilliseconds(shares[index].first));
    }
    return text;
}

template <typename T>
void AppendWithin(std::vector<T>& list, T newest, std::size_t most) {
    if (list.size() == most) list.erase(list.begin());
    list.push_back(std::move(newest));
}

}  // namespace

RoomProfile::RoomProfile(const Environment& env, std::string room, Duration tickPeriod, TickProfiler& profiler,
                         std::shared_ptr<OverrunLog> log)
    : clock_(env.clock),
      profiler_(profiler),
      tickPeriod_(tickPeriod),
      overrunCount_(env.counters["rooms.overruns"]),
      log_(log ? std::move(log) : std::make_shared<OverrunLog>(env)),
      report_{std::move(room), tickPeriod} {}

void RoomProfile::BeginTick() {
    tickBegan_ = clock_.Now();
    isWatched_ = lastLookAt_ && tickBegan_ < *lastLookAt_ + kWatchTime;
    if (lastLookAt_ && tickBegan_ > *lastLookAt_ + kKeepTime) {
        report_.ticks.clear();
        lastLookAt_.reset();
    }
    profiler_.BeginTick(clock_, isWatched_);
}

Duration RoomProfile::EndTick(std::uint64_t tick, const std::function<BytesByComponent()>& measureBytes) {
    profiler_.EndTick();
    const Duration time = clock_.Now() - tickBegan_;
    if (time > tickPeriod_) NoteOverrun(tick, time);
    if (isWatched_) {
        TimedTick timed{tick, tickBegan_, time, profiler_.Times(), measureBytes()};
        AppendWithin(report_.ticks, std::make_shared<const TimedTick>(std::move(timed)), kMaxTicks);
    }
    return time;
}

void RoomProfile::NoteOverrun(std::uint64_t tick, Duration time) {
    overrunCount_.Add();
    std::string text = fmt::format("tick {} took {:.0f} ms of {:g}{}", tick, ToMilliseconds(time),
                                   ToMilliseconds(tickPeriod_), NameCulprits(profiler_.Times(), time));
    AppendWithin(report_.overruns, {tick, time, text}, kMaxOverruns);

    if (unloggedOverruns_ > 0)
        text += fmt::format("; {} more have overrun since the last such line", unloggedOverruns_);
    const bool isDue = !lastLoggedAt_ || tickBegan_ >= *lastLoggedAt_ + kTimeBetweenLogLines;
    if (isDue && log_->TryLog(report_.room, text)) {
        lastLoggedAt_ = tickBegan_;
        unloggedOverruns_ = 0;
    } else {
        ++unloggedOverruns_;
    }
}

ProfileReport RoomProfile::Watch() {
    lastLookAt_ = clock_.Now();
    return report_;
}

}  // namespace tickroom::detail
