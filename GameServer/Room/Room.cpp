#include "GameServer/Room/Room.h"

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
      tickPeriod_(FixedStepOf(options) * options.fixedStepsPerTick),
      ticks_(jobs.Env().counters["rooms.ticks"]),
      workers_(jobs, Name()),
      scene_(jobs.Env().log, {.name = Name(),
                              .registry = options.registry,
                              .seed = options.seed,
                              .fixedStep = FixedStepOf(options),
                              .maxFixedSteps = SceneOptions{}.maxFixedSteps * options.fixedStepsPerTick,
                              .physics = options.physics,
                              .systems = {.workers = &workers_, .clock = &jobs.Env().clock}}) {}

void Room::Open() {
    DoEssential([this] { ticker_ = DoTimer(Every{tickPeriod_}, &Room::Tick); });
}

void Room::Close() {
    DoEssential([this] { ticker_.Cancel(); });
}

void Room::Tick() {
    ticks_.Add();
    scene_.Tick(tickPeriod_);
    SendUpdates();
}

}  // namespace tickroom
