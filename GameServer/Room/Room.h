#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "GameServer/Room/JobWorkers.h"
#include "GameServer/Scene/Scene.h"
#include "ServerCore/Base/Counters.h"
#include "ServerCore/Job/JobQueue.h"

namespace tickroom {

struct RoomOptions {
    Duration tickPeriod = std::chrono::milliseconds(50);
    // The fixed step is the tick divided by this, from 1 to 100.
    int fixedStepsPerTick = 1;
    std::uint64_t seed = 0;
    std::shared_ptr<const SceneRegistry> registry;
    PhysicsSettings physics;
    std::shared_ptr<const NavMesh> navMesh{};
};

// A JobQueue that ticks a scene at a fixed rate. The scene belongs to the room's jobs.
class Room : public JobQueue {
public:
    Room(JobSystem& jobs, std::string name, const RoomOptions& options);

    // Rooms in different phases tick at different moments of the period, and the first few are furthest apart. Each
    // phase wakes the threads and finds their caches cold, so more of them cost more.
    static constexpr std::size_t kPhases = 4;

    // Any thread, once each. Jobs posted before Close still run.
    void Open(std::size_t phase = 0);
    void Close();

protected:
    Scene& GetScene() { return scene_; }
    World& GetWorld() { return scene_.GetWorld(); }
    Schedule& Systems() { return scene_.Systems(); }
    Workers& GetWorkers() { return workers_; }

    // Before and after each tick of the scene.
    virtual void BeginTick() {}
    virtual void SendUpdates() = 0;
    virtual void Tick();
    // Close, for the room's own jobs. It also holds against an Open that has yet to run.
    void StopTicking();

private:
    const Clock& clock_;
    const Duration tickPeriod_;
    Counter& ticks_;
    Timing& tickTimes_;
    JobWorkers workers_;
    Scene scene_;
    TimerHandle ticker_;
    bool hasStopped_ = false;
};

}  // namespace tickroom
