#include "GameServer/Console/ProfileJson.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <memory>
#include <ratio>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace tickroom::detail {
namespace {

struct RowTotal {
    Duration time{};
    Duration worst{};
    std::uint64_t calls = 0;

    void Add(Duration more, std::uint32_t moreCalls) {
        time += more;
        worst = std::max(worst, more);
        calls += moreCalls;
    }
};

// By phase, kind and name.
using RowTotals = std::map<std::tuple<TickPhase, std::string_view, std::string_view>, RowTotal>;

RowTotals AddUpRows(const ProfileReport& report) {
    RowTotals totals;
    for (const std::shared_ptr<const TimedTick>& tick : report.ticks) {
        for (std::size_t index = 0; index < kTickPhases; ++index) {
            const auto phase = static_cast<TickPhase>(index);
            totals[{phase, "phase", NameOf(phase)}].Add(tick->times.phases[index], 1);
        }
        for (const TickTimes::Row& row : tick->times.rows)
            totals[{row.phase, NameOf(row.kind), row.name}].Add(row.time, row.calls);
    }
    return totals;
}

ConsoleJson RowsAsJson(const ProfileReport& report) {
    const auto ticks = static_cast<double>(report.ticks.size());
    ConsoleJson rows = ConsoleJson::array();
    for (const auto& [key, total] : AddUpRows(report)) {
        const auto& [phase, kind, name] = key;
        rows.push_back({{"phase", NameOf(phase)},
                        {"kind", kind},
                        {"name", name},
                        {"calls", static_cast<double>(total.calls) / ticks},
                        {"mean_ms", ToMilliseconds(total.time) / ticks},
                        {"max_ms", ToMilliseconds(total.worst)}});
    }
    return rows;
}

ConsoleJson ComponentBytesAsJson(const ProfileReport& report) {
    std::map<std::string_view, std::uint64_t> totals;
    for (const std::shared_ptr<const TimedTick>& tick : report.ticks) {
        for (const auto& [name, bytes] : tick->bytes) totals[name] += bytes;
    }
    const double seconds = ToSeconds(report.tickPeriod) * static_cast<double>(report.ticks.size());
    ConsoleJson components = ConsoleJson::array();
    for (const auto& [name, bytes] : totals)
        components.push_back({{"name", name}, {"bytes_per_second", static_cast<double>(bytes) / seconds}});
    return components;
}

// The slices of one track must nest, and systems may run side by side. So each system takes the first track that is
// free, after the room's own.
class TraceWriter {
public:
    TraceWriter(const std::string& room, TimePoint start) : start_(start) {
        AddName("process_name", kRoomsTrack, room);
        AddName("thread_name", kRoomsTrack, "ticks");
    }

    void Add(const TimedTick& tick) {
        AddSlice(kRoomsTrack, "tick", "tick", tick.began, tick.time);
        events_.back()["args"] = {{"tick", tick.tick}};
        std::vector<TickTimes::Span> spans = tick.times.spans;
        // A phase comes before what it holds.
        std::ranges::stable_sort(spans, {},
                                 [](const auto& span) { return std::pair(span.began, span.row.has_value()); });
        for (const TickTimes::Span& span : spans) {
            if (!span.row) {
                AddSlice(kRoomsTrack, "phase", NameOf(span.phase), span.began, span.time);
                continue;
            }
            const TickTimes::Row& row = tick.times.rows[*span.row];
            const std::size_t track = row.kind == Activity::Kind::System ? TakeSystemsTrack(span) : kRoomsTrack;
            AddSlice(track, NameOf(row.kind), row.name, span.began, span.time);
        }
    }

    ConsoleJson Finish() { return {{"displayTimeUnit", "ms"}, {"traceEvents", std::move(events_)}}; }

private:
    static constexpr std::size_t kRoomsTrack = 1;

    std::size_t TakeSystemsTrack(const TickTimes::Span& span) {
        const auto isFree = [&](TimePoint busyUntil) { return busyUntil <= span.began; };
        const auto index = static_cast<std::size_t>(std::ranges::find_if(busyUntil_, isFree) - busyUntil_.begin());
        if (index == busyUntil_.size()) {
            busyUntil_.emplace_back();
            AddName("thread_name", kRoomsTrack + 1 + index, "systems");
        }
        busyUntil_[index] = span.began + span.time;
        return kRoomsTrack + 1 + index;
    }

    void AddName(const char* what, std::size_t track, const std::string& name) {
        events_.push_back({{"ph", "M"}, {"name", what}, {"pid", 1}, {"tid", track}, {"args", {{"name", name}}}});
    }

    void AddSlice(std::size_t track, std::string_view category, std::string_view name, TimePoint began, Duration time) {
        using Microseconds = std::chrono::duration<double, std::micro>;
        events_.push_back({{"ph", "X"},
                           {"cat", category},
                           {"name", name},
                           {"pid", 1},
                           {"tid", track},
                           {"ts", Microseconds(began - start_).count()},
                           {"dur", Microseconds(time).count()}});
    }

    const TimePoint start_;
    // Of each track of systems.
    std::vector<TimePoint> busyUntil_;
    ConsoleJson events_ = ConsoleJson::array();
};

}  // namespace

ConsoleJson ProfileAsJson(const ProfileReport& report) {
    ConsoleJson phases = ConsoleJson::array();
    for (std::size_t index = 0; index < kTickPhases; ++index) phases.push_back(NameOf(static_cast<TickPhase>(index)));
    ConsoleJson ticks = ConsoleJson::array();
    for (const std::shared_ptr<const TimedTick>& tick : report.ticks) {
        ConsoleJson times;
        for (std::size_t index = 0; index < kTickPhases; ++index)
            times[phases[index].get<std::string>()] = ToMilliseconds(tick->times.phases[index]);
        ticks.push_back({{"tick", tick->tick}, {"ms", ToMilliseconds(tick->time)}, {"phases", std::move(times)}});
    }
    ConsoleJson overruns = ConsoleJson::array();
    for (const Overrun& overrun : report.overruns)
        overruns.push_back({{"tick", overrun.tick}, {"ms", ToMilliseconds(overrun.time)}, {"text", overrun.text}});
    return {{"tick_period_ms", ToMilliseconds(report.tickPeriod)},
            {"phases", std::move(phases)},
            {"ticks", std::move(ticks)},
            {"rows", RowsAsJson(report)},
            {"components", ComponentBytesAsJson(report)},
            {"overruns", std::move(overruns)}};
}

ConsoleJson ProfileAsTrace(const ProfileReport& report) {
    TraceWriter trace(report.room, report.ticks.empty() ? TimePoint() : report.ticks.front()->began);
    for (const std::shared_ptr<const TimedTick>& tick : report.ticks) trace.Add(*tick);
    return trace.Finish();
}

}  // namespace tickroom::detail
