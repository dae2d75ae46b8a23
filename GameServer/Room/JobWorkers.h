#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "GameServer/Ecs/Workers.h"

namespace tickroom {

class JobQueue;
class JobSystem;

// Lets one Schedule run its systems in parallel on the workers of a JobSystem. A room sets this up by itself. The
// schedule's tasks wait in line with the rooms and take turns with them, so they use only the time that rooms leave
// idle.
class JobWorkers final : public Workers {
public:
    // The watchdog logs this name when a system is stuck on one of the workers.
    JobWorkers(JobSystem& jobs, std::string name) : jobs_(jobs), name_(std::move(name)) {}

    std::size_t HelperCount() const override;
    void Offer(std::function<bool()> help) override;

private:
    JobSystem& jobs_;
    const std::string name_;

    std::mutex mutex_;  // guards queues_
    std::vector<std::shared_ptr<JobQueue>> queues_;
};

}  // namespace tickroom
