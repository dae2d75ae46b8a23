#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <typeinfo>
#include <utility>
#include <vector>

#include "ServerCore/Base/CoarseClock.h"

namespace tickroom {
class SceneRegistry;
class Schedule;
class Script;
}  // namespace tickroom

namespace tickroom::detail {

// In the order in which they run. The first and the last four are a room's, and the rest are its scene's.
enum class TickPhase : std::uint8_t {
    Inputs,
    Start,
    FixedUpdate,
    FixedSystems,
    Agents,
    Physics,
    Update,
    Invokes,
    Searches,
    Animators,
    Systems,
    LateUpdate,
    Recording,
    Commands,
    Snapshots,
    Saving,
};
inline constexpr std::size_t kTickPhases = static_cast<std::size_t>(TickPhase::Saving) + 1;
std::string_view NameOf(TickPhase phase);

// A piece of the game's code that a tick runs.
struct Activity {
    enum class Kind : std::uint8_t { Script, System, Function, Handler };

    Kind kind;
    // Of the hook, the system, the function or the message.
    std::string_view name;
    const Script* script = nullptr;
};
std::string_view NameOf(Activity::Kind kind);

// Where one tick's time went.
struct TickTimes {
    // All the calls of one activity in one phase. The time of what it set off, such as an Awake, is not included.
    struct Row {
        TickPhase phase;
        Activity::Kind kind;
        // Such as "Earner.Update".
        std::string name;
        Duration time{};
        std::uint32_t calls = 0;
    };

    struct Span {
        TickPhase phase;
        // An index into the rows, or nothing for the phase itself.
        std::optional<std::uint32_t> row;
        TimePoint began;
        Duration time;
    };

    // Each includes its rows.
    std::array<Duration, kTickPhases> phases{};
    std::vector<Row> rows;
    // Only of a tick that was timed exactly, as are the counts of calls.
    std::vector<Span> spans;
};

// Finds out where a tick's time goes. It is always on, so that a tick which overruns can be explained afterwards.
//
// To be cheap enough for that, it usually reads a coarse clock, and charges each step of that clock to whatever was
// running. So it samples: what takes 80 ms is found to take about 80, and what takes 0.1 ms mostly nothing. While
// somebody is looking, it reads the exact clock. It belongs to its scene's thread, and changes nothing in the scene.
class TickProfiler {
public:
    // Of one tick. Past it, only the phases get spans.
    static constexpr std::size_t kMaxSpans = 2000;

    // Charges the time until its end to the activity.
    class Scope {
    public:
        Scope(TickProfiler& profiler, const Activity& activity)
            : profiler_(profiler), activity_(activity), outer_(profiler.BeginCall(activity_)) {}
        ~Scope() { profiler_.SwitchTo(outer_, true); }
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;

    private:
        TickProfiler& profiler_;
        const Activity activity_;
        const Activity* const outer_;
    };

    explicit TickProfiler(const SceneRegistry& registry) : registry_(registry) {}

    // Outside these two it does nothing.
    void BeginTick(const Clock& clock, bool isExact);
    void EndTick();
    // Of the tick that has just ended.
    TickTimes Times() const;

    void Enter(TickPhase phase) {
        if (!clock_) return;
        SwitchTo(nullptr, false);
        if (isExact_) EndPhaseSpan();
        phase_ = phase;
    }
    // Right after the schedule has run. Its systems may have run on several threads, so it has timed them itself.
    void AddSystems(const Schedule& schedule);

private:
    // A row whose name has not been put together. They are used again in each tick, so that a sample allocates nothing.
    struct Tally {
        TickPhase phase{};
        Activity::Kind kind{};
        const std::type_info* scriptType = nullptr;
        std::string_view scriptName;
        std::string name;
        Duration time{};
        std::uint32_t calls = 0;
    };

    // These two return the activity that was running. Between the calls that come by the hundred, those of scripts and
    // of a step function, the engine does little. So a sample needs the clock only at the end of each.
    const Activity* BeginCall(const Activity& activity) {
        const bool comesInARun = phase_ == TickPhase::Update || phase_ == TickPhase::FixedUpdate ||
                                 phase_ == TickPhase::LateUpdate ||
                                 (phase_ == TickPhase::Inputs && activity.kind == Activity::Kind::Function);
        if (clock_ && !isExact_ && !running_ && comesInARun) return std::exchange(running_, &activity);
        return SwitchTo(&activity, false);
    }

    const Activity* SwitchTo(const Activity* next, bool endsCall) {
        if (!clock_) return nullptr;
        const TimePoint now = isExact_ ? clock_->Now() : coarse_->Now();
        if (now != chargedUntil_ || isExact_) Charge(now, endsCall);
        return std::exchange(running_, next);
    }

    void Charge(TimePoint now, bool endsCall) noexcept;
    std::uint32_t IndexOf(const Activity& activity);
    void AddSpan(std::uint32_t row, TimePoint began, Duration time);
    void EndPhaseSpan();

    const SceneRegistry& registry_;
    // Null between ticks.
    const Clock* clock_ = nullptr;
    std::optional<CoarseClock> coarse_;
    bool isExact_ = false;
    TickPhase phase_{};
    const Activity* running_ = nullptr;
    TimePoint chargedUntil_;
    TimePoint phaseBegan_;

    std::array<Duration, kTickPhases> phases_{};
    // Only the first tallyCount_ are of this tick.
    std::vector<Tally> tallies_;
    std::uint32_t tallyCount_ = 0;
    std::uint32_t lastTally_ = 0;
    std::vector<TickTimes::Span> spans_;
};

}  // namespace tickroom::detail
