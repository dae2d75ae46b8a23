#include "GameServer/Room/Room.h"

#include <array>
#include <cstddef>
#include <string>
#include <utility>

#include "ServerCore/Job/JobSystem.h"

namespace tickroom {

namespace {

Duration FixedStepOf(const RoomOptions& options) {
    RequireBetween(static_cast<float>(options.fixedStepsPerTick), 1, 100, "the fixed steps in a tick");
    return options.tickPeriod / options.fixedStepsPerTick;
}

}  // namespace

// The period loses a few nanoseconds if need be, so that every tick has the same number of fixed steps.
Room::Room(JobSystem& jobs, std::string name, const RoomOptions& options)
    : JobQueue(jobs, std::move(name)),
      clock_(jobs.Env().clock),
      tickPeriod_(FixedStepOf(options) * options.fixedStepsPerTick),
      ticks_(jobs.Env().counters["rooms.ticks"]),
      tickTimes_(jobs.Env().counters.TimingOf("rooms.tick")),
      workers_(jobs, Name()),
      scene_(jobs.Env().log, {.name = Name(),
                              .registry = options.registry,
                              .seed = options.seed,
                              .fixedStep = FixedStepOf(options),
                              .maxFixedSteps = SceneOptions{}.maxFixedSteps * options.fixedStepsPerTick,
                              .physics = options.physics,
                              .systems = {.workers = &workers_, .clock = &jobs.Env().clock},
                              .navMesh = options.navMesh}) {}

void Room::Open(std::size_t phase) {
    constexpr std::array<int, kPhases> kPlaces{0, 2, 1, 3};
    DoEssential([this, offset = tickPeriod_ * kPlaces[phase % kPhases] / int{kPhases}] {
        if (hasStopped_) return;
        const TimePoint now = clock_.Now();
        const Duration sinceLast = (now.time_since_epoch() + tickPeriod_ - offset) % tickPeriod_;
        ticker_ = DoTimer(Every{tickPeriod_, now - sinceLast + tickPeriod_}, &Room::Tick);
    });
}

void Room::Close() {
    DoEssential(&Room::StopTicking);
}

void Room::StopTicking() {
    hasStopped_ = true;
    ticker_.Cancel();
}

void Room::Tick() {
    ticks_.Add();
    const TimePoint began = clock_.Now();
    BeginTick();
    scene_.Tick(tickPeriod_);
    SendUpdates();
    tickTimes_.Record(clock_.Now() - began);
}

}  // namespace tickroom
