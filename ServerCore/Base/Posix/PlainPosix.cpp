// What Linux.cpp does, with the calls that macOS and the BSDs have too.

#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <array>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <system_error>

#include "ServerCore/Base/ChildProcess.h"
#include "ServerCore/Base/CoarseClock.h"
#include "ServerCore/Base/Files.h"
#include "ServerCore/Base/Process.h"
#include "ServerCore/Base/Semaphore.h"

namespace tickroom {

void NameThisThread(const std::string& /*name*/) {}

void LowerThisThreadsPriority() {
    int policy = 0;
    sched_param parameters{};
    if (pthread_getschedparam(pthread_self(), &policy, &parameters) != 0) return;
    parameters.sched_priority = sched_get_priority_min(policy);
    pthread_setschedparam(pthread_self(), policy, &parameters);
}

void ReturnFreeMemory() {}

// POSIX has no coarse clock.
TimePoint detail::CoarseSystemTime() {
    return std::chrono::steady_clock::now();
}

#ifdef __APPLE__
std::filesystem::path detail::PathOfThisProgram() {
    std::array<char, 4096> path{};
    std::uint32_t size = path.size();
    if (_NSGetExecutablePath(path.data(), &size) != 0) return {};
    std::error_code ignored;
    return std::filesystem::canonical(path.data(), ignored);
}
#else
// POSIX has no call for this. The loader knows the file as it was named to it, so a program that was found through PATH
// gets an empty folder, and must be given assets_dir.
std::filesystem::path detail::PathOfThisProgram() {
    Dl_info image{};
    if (dladdr(reinterpret_cast<const void*>(&ProgramFolder), &image) == 0) return {};
    std::error_code ignored;
    return std::filesystem::canonical(image.dli_fname, ignored);
}
#endif

std::filesystem::path ProgramFolder() {
    return detail::PathOfThisProgram().parent_path();
}

// macOS declares POSIX's unnamed semaphores, but does not have them.
struct Semaphore::Native {
    std::mutex mutex;
    std::condition_variable posted;
    std::size_t count = 0;
};

Semaphore::Semaphore() : native_(std::make_unique<Native>()) {}

Semaphore::~Semaphore() = default;

// It notifies under the lock, because the waiter may destroy the semaphore as soon as it has the post.
void Semaphore::Post() {
    const std::lock_guard lock(native_->mutex);
    ++native_->count;
    native_->posted.notify_one();
}

void Semaphore::Wait() {
    std::unique_lock lock(native_->mutex);
    native_->posted.wait(lock, [this] { return native_->count > 0; });
    --native_->count;
}

bool Semaphore::WaitBounded(Duration timeout) {
    std::unique_lock lock(native_->mutex);
    if (!native_->posted.wait_for(lock, timeout, [this] { return native_->count > 0; })) return false;
    --native_->count;
    return true;
}

}  // namespace tickroom
