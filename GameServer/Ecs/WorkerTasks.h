#pragma once

#include <cstddef>
#include <memory>

#include "GameServer/Ecs/Workers.h"
#include "ServerCore/Base/TaskRunner.h"

namespace tickroom::detail {

class TaskPool;

// Shares tasks between the caller and whichever workers are idle. Without workers, the caller runs them all.
class WorkerTasks final : public TaskRunner {
public:
    explicit WorkerTasks(Workers* workers) : workers_(workers) {}

    std::size_t ThreadCount() const override { return workers_ ? workers_->HelperCount() + 1 : 1; }
    void Run(std::size_t count, const Task& task) override;

private:
    Workers* workers_;
    // Null until there is work to share, which most rooms never have.
    std::shared_ptr<TaskPool> pool_;
};

}  // namespace tickroom::detail
