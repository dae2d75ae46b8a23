#include "GameServer/Ecs/WorkerTasks.h"

#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <vector>

#include "GameServer/Ecs/Detail/TaskPool.h"
#include "ServerCore/Base/MemoryReserve.h"

namespace tickroom::detail {

void WorkerTasks::Run(std::size_t count, const Task& task) {
    if (count < 2 || ThreadCount() == 1) {
        TaskRunner::Run(count, task);
        return;
    }
    if (!pool_) pool_ = std::make_shared<TaskPool>(*workers_);
    std::vector<std::exception_ptr> failures(count);
    auto work = [&, isExpendable = MemoryReserve::Expendable::IsCurrent()](std::uint32_t index) {
        try {
            // A helper that runs out of memory ends the room that it is helping, as the room's own thread would.
            std::optional<MemoryReserve::Expendable> expendable;
            if (isExpendable) expendable.emplace();
            task(index);
        } catch (...) {
            failures[index] = std::current_exception();
        }
    };
    pool_->RunIndependent(static_cast<std::uint32_t>(count), TaskPool::Work::Calling(work));
    for (const std::exception_ptr& failure : failures) {
        if (failure) std::rethrow_exception(failure);
    }
}

}  // namespace tickroom::detail
