#include "GameServer/Scene/TickProfiler.h"

#include <fmt/format.h>

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <new>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <typeinfo>
#include <utility>

#include "GameServer/Ecs/Schedule.h"
#include "GameServer/Scene/SceneRegistry.h"

namespace tickroom::detail {
namespace {

// Asking a schedule about its systems allocates, so an unwatched room asks only when they have been slow.
constexpr Duration kSlowSystems = std::chrono::milliseconds(5);
// Calls of one activity that follow each other this closely make one span. A span that is still shorter is dropped.
constexpr Duration kShortestSpan = std::chrono::microseconds(5);

// An invoked function is often registered under its script's name already, and some activities are phrases.
std::string FullName(std::string_view script, const std::string& name) {
    if (script.empty() || name.starts_with(fmt::format("{}.", script))) return name;
    return fmt::format("{}{}{}", script, name.find(' ') == std::string::npos ? "." : ": ", name);
}

}  // namespace

std::string_view NameOf(TickPhase phase) {
    constexpr std::array<std::string_view, kTickPhases> kNames{
        "inputs",   "start",     "fixed update", "fixed systems", "agents",    "physics",  "update",    "invokes",
        "searches", "animators", "systems",      "late update",   "recording", "commands", "snapshots", "saving"};
    return kNames[static_cast<std::size_t>(phase)];
}

std::string_view NameOf(Activity::Kind kind) {
    constexpr std::array<std::string_view, 4> kNames{"script", "system", "function", "handler"};
    return kNames[static_cast<std::size_t>(kind)];
}

void TickProfiler::BeginTick(const Clock& clock, bool isExact) {
    if (!coarse_) coarse_.emplace(clock);
    clock_ = &clock;
    isExact_ = isExact;
    phase_ = TickPhase::Inputs;
    running_ = nullptr;
    phaseBegan_ = chargedUntil_ = isExact ? clock.Now() : coarse_->Now();
    phases_ = {};
    tallyCount_ = lastTally_ = 0;
    spans_.clear();
}

void TickProfiler::EndTick() {
    Enter(phase_);
    clock_ = nullptr;
}

TickTimes TickProfiler::Times() const {
    TickTimes times{.phases = phases_, .rows = {}, .spans = spans_};
    for (const Tally& tally : std::span(tallies_).first(tallyCount_)) {
        times.rows.push_back({tally.phase, tally.kind, FullName(tally.scriptType ? tally.scriptName : "", tally.name),
                              tally.time, tally.calls});
    }
    return times;
}

void TickProfiler::AddSystems(const Schedule& schedule) {
    if (!clock_) return;
    const TimePoint began = chargedUntil_;
    SwitchTo(nullptr, false);
    if (!isExact_ && chargedUntil_ - began < kSlowSystems) return;
    for (const SystemInfo& system : schedule.Systems()) {
        if (system.state != SystemState::Active || system.runs == 0) continue;
        const std::uint32_t row = IndexOf({Activity::Kind::System, system.options.name});
        tallies_[row].time += system.lastTime;
        ++tallies_[row].calls;
        if (isExact_) AddSpan(row, system.lastBegan, system.lastTime);
    }
}

// It runs in a destructor, also when the activity has run out of memory.
void TickProfiler::Charge(TimePoint now, bool endsCall) noexcept {
    const TimePoint began = std::exchange(chargedUntil_, now);
    phases_[static_cast<std::size_t>(phase_)] += now - began;
    if (!running_) return;
    try {
        const std::uint32_t row = IndexOf(*running_);
        tallies_[row].time += now - began;
        if (endsCall) ++tallies_[row].calls;
        if (isExact_) AddSpan(row, began, now - began);
    } catch (const std::bad_alloc&) {
        // The phase still has the time.
        return;
    }
}

// Scripts run in the same order for one object after another, so the search begins where the last one ended.
std::uint32_t TickProfiler::IndexOf(const Activity& activity) {
    const std::type_info* scriptType = activity.script ? &typeid(*activity.script) : nullptr;
    for (std::uint32_t step = 0; step < tallyCount_; ++step) {
        const Tally& tally = tallies_[lastTally_];
        if (tally.scriptType == scriptType && tally.phase == phase_ && tally.kind == activity.kind &&
            tally.name == activity.name)
            return lastTally_;
        if (++lastTally_ == tallyCount_) lastTally_ = 0;
    }
    if (tallyCount_ == tallies_.size()) tallies_.emplace_back();
    Tally& tally = tallies_[tallyCount_];
    tally.name = activity.name;
    tally.phase = phase_;
    tally.kind = activity.kind;
    tally.scriptType = scriptType;
    if (activity.script) tally.scriptName = registry_.TypeOf(*activity.script).name;
    tally.time = {};
    tally.calls = 0;
    lastTally_ = tallyCount_++;
    return lastTally_;
}

void TickProfiler::AddSpan(std::uint32_t row, TimePoint began, Duration time) {
    if (!spans_.empty() && spans_.back().row) {
        TickTimes::Span& last = spans_.back();
        if (last.row == row && began - (last.began + last.time) < kShortestSpan) {
            last.time = began + time - last.began;
            return;
        }
        if (last.time < kShortestSpan) spans_.pop_back();
    }
    if (spans_.size() < kMaxSpans) spans_.push_back({phase_, row, began, time});
}

void TickProfiler::EndPhaseSpan() {
    spans_.push_back({phase_, std::nullopt, phaseBegan_, chargedUntil_ - phaseBegan_});
    phaseBegan_ = chargedUntil_;
}

}  // namespace tickroom::detail
