#pragma once

#include <cstdint>
#include <string>

#include "GameServer/Ecs/Schedule.h"
#include "GameServer/Ecs/World.h"
#include "GameServer/Room/JobWorkers.h"
#include "ServerCore/Base/Counters.h"
#include "ServerCore/Job/JobQueue.h"

namespace tickroom {

// The world's singleton for time. Systems count ticks and never read a clock.
struct TickTime {
    std::uint64_t tick = 0;  // the first is 1
    float deltaSeconds = 0;
};

// A JobQueue that runs its world's systems at a fixed rate. The world belongs to the room's jobs.
class Room : public JobQueue {
public:
    Room(JobSystem& jobs, std::string name, Duration tickPeriod);

    // Any thread, once each. Jobs posted before Close still run.
    void Open();
    void Close();

protected:
    World& GetWorld() { return world_; }
    Schedule& Systems() { return systems_; }

    // Follows the systems in each tick, even when one of them threw.
    virtual void SendUpdates() = 0;

private:
    void Tick();

    const Duration tickPeriod_;
    Counter& ticks_;
    World world_;
    JobWorkers workers_;
    Schedule systems_;
    TickTime& time_;
    TimerHandle ticker_;
};

}  // namespace tickroom
