// The calls that only Linux has, apart from io_uring. PlainPosix.cpp defines the same functions for other systems.

#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <ctime>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>

#include "ServerCore/Base/ChildProcess.h"
#include "ServerCore/Base/CoarseClock.h"
#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Files.h"
#include "ServerCore/Base/Process.h"
#include "ServerCore/Base/Semaphore.h"

namespace tickroom {

void NameThisThread(const std::string& name) {
    pthread_setname_np(pthread_self(), name.substr(0, 15).c_str());
}

// A batch thread never pushes a running one aside. SCHED_IDLE would starve it while it holds a lock or is being joined.
void LowerThisThreadsPriority() {
    const sched_param none{};
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &none);
    const auto self = static_cast<id_t>(gettid());
    setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + 10);
}

void ReturnFreeMemory() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

TimePoint detail::CoarseSystemTime() {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return TimePoint(std::chrono::seconds(now.tv_sec) + std::chrono::nanoseconds(now.tv_nsec));
}

std::filesystem::path detail::PathOfThisProgram() {
    return "/proc/self/exe";
}

std::filesystem::path ProgramFolder() {
    std::error_code ignored;
    return std::filesystem::read_symlink(detail::PathOfThisProgram(), ignored).parent_path();
}

struct Semaphore::Native {
    sem_t semaphore{};
    // ThreadSanitizer does not know sem_clockwait, and sees through this that a wait follows its post.
    std::atomic<unsigned> posts = 0;
};

Semaphore::Semaphore() : native_(std::make_unique<Native>()) {
    sem_init(&native_->semaphore, 0, 0);
}

Semaphore::~Semaphore() {
    sem_destroy(&native_->semaphore);
}

void Semaphore::Post() {
    native_->posts.fetch_add(1, std::memory_order_release);
    sem_post(&native_->semaphore);
}

void Semaphore::Wait() {
    while (sem_wait(&native_->semaphore) != 0) TICKROOM_ASSERT(errno == EINTR);
}

bool Semaphore::WaitBounded(Duration timeout) {
    // steady_clock is CLOCK_MONOTONIC, which setting the date does not move.
    const Duration end = std::chrono::steady_clock::now().time_since_epoch() + timeout;
    const auto seconds = std::chrono::floor<std::chrono::seconds>(end);
    const timespec deadline{seconds.count(), std::chrono::nanoseconds(end - seconds).count()};
    while (sem_clockwait(&native_->semaphore, CLOCK_MONOTONIC, &deadline) != 0) {
        if (errno != EINTR) return false;
    }
    static_cast<void>(native_->posts.load(std::memory_order_acquire));
    return true;
}

}  // namespace tickroom
