#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "ServerCore/Base/BlockPool.h"

namespace tickroom {

// One function that waits in a JobQueue, which makes the Job for you. The callable and its link in the queue share one
// pooled block. Unlike with std::function, the callable may be move-only.
class Job {
public:
    virtual ~Job() = default;

    virtual void Run() = 0;
    // The callable's type, which names the job in logs. A lambda's type names the function that it was written in.
    virtual const std::type_info& Type() const = 0;

    static void* operator new(std::size_t sizeBytes) { return BlockPool::AllocateBrief(sizeBytes); }
    static void operator delete(void* block) { BlockPool::Free(block); }

    Job* next = nullptr;  // belongs to the queue that holds the job
};

namespace detail {

// A timer's job may wait for hours.
enum class JobLife { Brief, Long };

template <class Callable, class Named, JobLife Life>
class CallableJob final : public Job {
public:
    static_assert(alignof(Callable) <= BlockPool::kAlignment, "hold over-aligned values by pointer in a job");

    explicit CallableJob(Callable callable) : callable_(std::move(callable)) {}

    static void* operator new(std::size_t sizeBytes) {
        return Life == JobLife::Brief ? BlockPool::AllocateBrief(sizeBytes) : BlockPool::Allocate(sizeBytes);
    }
    static void operator delete(void* block) { BlockPool::Free(block); }

    void Run() override { callable_(); }
    const std::type_info& Type() const override { return typeid(Named); }

private:
    Callable callable_;
};

// Named is the type to report, for a callable that only wraps the user's.
template <class Named, JobLife Life = JobLife::Brief, class Callable>
std::unique_ptr<Job> MakeJob(Callable&& callable) {
    return std::make_unique<CallableJob<std::decay_t<Callable>, Named, Life>>(std::forward<Callable>(callable));
}

}  // namespace detail
}  // namespace tickroom
