#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

namespace tickroom::detail {

// Runs pieces of work that do not depend on each other. This one runs them in turn on the caller's thread, and a room's
// shares them with idle workers. One thread asks at a time.
class TaskRunner {
public:
    using Task = std::function<void(std::size_t index)>;

    virtual ~TaskRunner() = default;

    virtual std::size_t ThreadCount() const { return 1; }
    // Calls the task with each index below the count, and returns when all have ended. It throws what a task threw.
    virtual void Run(std::size_t count, const Task& task) {
        for (std::size_t index = 0; index < count; ++index) task(index);
    }

    // Into how many parts a list is worth cutting. A part with fewer items than the least would cost more to hand over
    // than to do. There are several for each thread, so that one which starts late takes fewer.
    std::size_t PartsFor(std::size_t items, std::size_t leastInAPart) const {
        return ThreadCount() == 1 ? 1 : std::clamp<std::size_t>(items / leastInAPart, 1, 4 * ThreadCount());
    }
};

// One of so many nearly equal parts of a span.
template <typename Span>
Span PartOf(Span all, std::size_t part, std::size_t parts) {
    return all.first(all.size() * (part + 1) / parts).subspan(all.size() * part / parts);
}

}  // namespace tickroom::detail
