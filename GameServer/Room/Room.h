#pragma once

#include <cstdint>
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
};

// A JobQueue that ticks a scene at a fixed rate. The scene belongs to the room's jobs.
class Room : public JobQueue {
public:
    Room(JobSystem& jobs, std::string name, const RoomOptions& options);

    // Any thread, once each. Jobs posted before Close still run.
    void Open();
    void Close();

protected:
    Scene& GetScene() { return scene_; }
    World& GetWorld() { return scene_.GetWorld(); }
    Schedule& Systems() { return scene_.Systems(); }

    // Follows each tick of the scene.
    virtual void SendUpdates() = 0;

private:
    void Tick();

    const Duration tickPeriod_;
    Counter& ticks_;
    JobWorkers workers_;
    Scene scene_;
    TimerHandle ticker_;
};

}  // namespace tickroom
