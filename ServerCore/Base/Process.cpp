#include "ServerCore/Base/Process.h"

#include <limits>

#ifdef _WIN32
#include <windows.h>

#include "ServerCore/Base/Semaphore.h"
#else
#include <pthread.h>
#include <sys/resource.h>

#include <csignal>
#endif

namespace tickroom {

#ifdef _WIN32

namespace {

// A console handler takes no context, and belongs to the process as the console does. Never destroyed, because the
// handler's thread may run while the process exits.
Semaphore& StopRequests() {
    static auto* const kRequests = new Semaphore;
    return *kRequests;
}

BOOL WINAPI OnConsoleEvent(DWORD event) {
    StopRequests().Post();
    // For a closed window, a log-off or a shutdown, Windows ends the process as soon as this returns.
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
    return TRUE;
}

}  // namespace

void NameThisThread(const std::string& name) {
    // Looked up at run time: Windows Server 2016 does not export it from kernel32.
    using SetDescription = HRESULT(WINAPI*)(HANDLE, PCWSTR);
    const FARPROC found = GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "SetThreadDescription");
    if (!found) return;
    const auto setDescription = reinterpret_cast<SetDescription>(reinterpret_cast<void*>(found));
    setDescription(GetCurrentThread(), std::wstring(name.begin(), name.end()).c_str());
}

Duration ProcessorTime() {
    FILETIME unused{};
    FILETIME kernel{};
    FILETIME user{};
    GetProcessTimes(GetCurrentProcess(), &unused, &unused, &kernel, &user);
    const auto ticks = [](FILETIME time) { return std::int64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime; };
    return std::chrono::nanoseconds(100 * (ticks(kernel) + ticks(user)));
}

void LowerThisThreadsPriority() {
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_LOWEST);
}

std::size_t RaiseOpenFileLimit() {
    return std::numeric_limits<std::size_t>::max();
}

StopSignal::StopSignal() {
    // A parent can pass on "ignore Ctrl-C".
    SetConsoleCtrlHandler(nullptr, FALSE);
    SetConsoleCtrlHandler(OnConsoleEvent, TRUE);
}

bool StopSignal::WaitFor(Duration timeout) const {
    return StopRequests().WaitFor(timeout);
}

#else

namespace {

sigset_t StopSignals() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    // Under nohup it is ignored, and blocking it would make it count.
    struct sigaction onHangUp {};
    sigaction(SIGHUP, nullptr, &onHangUp);
    if (onHangUp.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);
    return signals;
}

}  // namespace

void NameThisThread(const std::string& name) {
    pthread_setname_np(pthread_self(), name.substr(0, 15).c_str());
}

Duration ProcessorTime() {
    timespec time{};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

// A batch thread never pushes a running one aside. SCHED_IDLE would starve it while it holds a lock or is being joined.
void LowerThisThreadsPriority() {
    const sched_param none{};
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &none);
    const auto self = static_cast<id_t>(gettid());
    setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + 10);
}

std::size_t RaiseOpenFileLimit() {
    rlimit limit{};
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return std::numeric_limits<std::size_t>::max();
    const rlimit raised{limit.rlim_max, limit.rlim_max};
    return setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

StopSignal::StopSignal() {
    const sigset_t signals = StopSignals();
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    // A log reader that goes away, or a file at its size limit, is an error to report and not the end of the process.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

bool StopSignal::WaitFor(Duration timeout) const {
    const sigset_t signals = StopSignals();
    const auto seconds = std::chrono::floor<std::chrono::seconds>(timeout);
    const timespec wait{seconds.count(), std::chrono::nanoseconds(timeout - seconds).count()};
    return sigtimedwait(&signals, nullptr, &wait) > 0;
}

#endif

void StopSignal::Wait() const {
    while (!WaitFor(std::chrono::hours(24))) {
    }
}

}  // namespace tickroom
