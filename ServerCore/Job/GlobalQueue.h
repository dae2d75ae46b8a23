#pragma once

#include <atomic>
#include <memory>
#include <mutex>

#include "ServerCore/Base/Semaphore.h"
#include "ServerCore/Job/JobQueue.h"

namespace tickroom {

// The job queues that wait for a worker, oldest first. Each is in it at most once, which bounds its length.
// Any thread. Pushing takes no lock; only workers share one, to pop.
class GlobalQueue {
public:
    ~GlobalQueue();

    void Push(std::shared_ptr<JobQueue> queue);

    // Null when no queue waits.
    std::shared_ptr<JobQueue> TryPop();
    // Sleeps until a queue waits. Null once closed and empty.
    std::shared_ptr<JobQueue> Pop();

    // Ends all sleeping, now and later.
    void Close();

private:
    bool IsEmpty();
    bool ClaimSleeper();

    detail::IntrusiveInbox<JobQueue, &JobQueue::nextReady_> ready_;
    std::mutex popMutex_;

    // Each count is one wait on wakeUps_ that nobody has yet promised to post for.
    std::atomic<int> sleepers_ = 0;
    Semaphore wakeUps_;
    std::atomic<bool> closed_ = false;
};

}  // namespace tickroom
