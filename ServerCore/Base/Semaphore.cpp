#include "ServerCore/Base/Semaphore.h"

#include <algorithm>

#include "ServerCore/Base/Error.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <semaphore.h>

#include <cerrno>
#include <ctime>
#endif

namespace tickroom {
namespace {

// Windows counts milliseconds in 32 bits, and Linux adds the timeout to the time now.
Duration Bounded(Duration timeout) {
    return std::clamp<Duration>(timeout, Duration::zero(), std::chrono::days(40));
}

}  // namespace

#ifdef _WIN32

Semaphore::Semaphore() : native_(CreateSemaphoreW(nullptr, 0, MAXLONG, nullptr)) {
    if (!native_) throw Error("cannot create a semaphore");
}

Semaphore::~Semaphore() {
    CloseHandle(native_);
}

void Semaphore::Post() {
    ReleaseSemaphore(native_, 1, nullptr);
}

void Semaphore::Wait() {
    WaitForSingleObject(native_, INFINITE);
}

bool Semaphore::WaitFor(Duration timeout) {
    const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(Bounded(timeout));
    return WaitForSingleObject(native_, static_cast<DWORD>(milliseconds.count())) == WAIT_OBJECT_0;
}

#else

Semaphore::Semaphore() : native_(new sem_t) {
    sem_init(static_cast<sem_t*>(native_), 0, 0);
}

Semaphore::~Semaphore() {
    sem_destroy(static_cast<sem_t*>(native_));
    delete static_cast<sem_t*>(native_);
}

void Semaphore::Post() {
    sem_post(static_cast<sem_t*>(native_));
}

void Semaphore::Wait() {
    while (sem_wait(static_cast<sem_t*>(native_)) != 0) TICKROOM_ASSERT(errno == EINTR);
}

bool Semaphore::WaitFor(Duration timeout) {
    // steady_clock is CLOCK_MONOTONIC, which setting the date does not move.
    const Duration end = std::chrono::steady_clock::now().time_since_epoch() + Bounded(timeout);
    const auto seconds = std::chrono::floor<std::chrono::seconds>(end);
    const timespec deadline{seconds.count(), std::chrono::nanoseconds(end - seconds).count()};
    while (sem_clockwait(static_cast<sem_t*>(native_), CLOCK_MONOTONIC, &deadline) != 0) {
        if (errno != EINTR) return false;
    }
    return true;
}

#endif

}  // namespace tickroom
