#include "GameServer/Room/Room.h"

#include "ServerCore/Job/JobSystem.h"

namespace tickroom {

Room::Room(JobSystem& jobs, std::string name, Duration tickPeriod)
    : JobQueue(jobs, std::move(name)),
      tickPeriod_(tickPeriod),
      ticks_(jobs.Env().counters["rooms.ticks"]),
      workers_(jobs, Name()),
      systems_(world_, {.workers = &workers_, .clock = &jobs.Env().clock}),
      time_(world_.AddSingleton(TickTime{.deltaSeconds = static_cast<float>(ToSeconds(tickPeriod))})) {}

void Room::Open() {
    DoEssential([this] { ticker_ = DoTimer(Every{tickPeriod_}, &Room::Tick); });
}

void Room::Close() {
    DoEssential([this] { ticker_.Cancel(); });
}

void Room::Tick() {
    ++time_.tick;
    ticks_.Add();
    try {
        systems_.Run();
    } catch (...) {
        SendUpdates();
        throw;
    }
    SendUpdates();
}

}  // namespace tickroom
