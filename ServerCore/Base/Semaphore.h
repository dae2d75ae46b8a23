#pragma once

#include "ServerCore/Base/Clock.h"

namespace tickroom {

// The operating system's semaphore: Post takes no lock, and a waiter sleeps without spinning.
// std::counting_semaphore will not do, because in libstdc++ 12 it spins and can miss a wake-up.
class Semaphore {
public:
    Semaphore();
    ~Semaphore();
    Semaphore(const Semaphore&) = delete;
    Semaphore& operator=(const Semaphore&) = delete;

    void Post();
    void Wait();
    // Waits in real time, for 40 days at most. True when it took a post.
    bool WaitFor(Duration timeout);

private:
    void* native_;
};

}  // namespace tickroom
