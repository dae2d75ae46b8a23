#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "ServerCore/Base/Environment.h"
#include "ServerCore/Io/Backend.h"

namespace tickroom {

class IoLoop;
class ThreadManager;

struct NetworkOptions {
    Backend backend = Backend::Auto;
    std::size_t ioThreads = 1;
    // How long a busy I/O thread lets received packets collect before it looks again, which saves it most of its
    // wake-ups. Zero on Windows, where before Server 2019 so short a sleep lasts 15 ms.
#ifdef _WIN32
    Duration gather = Duration::zero();
#else
    Duration gather = std::chrono::milliseconds(2);
#endif
};

// The I/O threads, among which services spread their sessions. They run no game code but the sessions' callbacks.
// Start, Turn and Stop are for the owner's thread. Threads that send must end before it is destroyed.
class Network {
public:
    // Throws Error when the back end is not available.
    explicit Network(const Environment& env, const NetworkOptions& options = {});
    // Runs on the given cores, one for each I/O thread.
    Network(const Environment& env, std::vector<std::unique_ptr<IoCore>> cores, Duration gather);
    ~Network();
    Network(const Network&) = delete;
    Network& operator=(const Network&) = delete;

    void Start();
    // Instead of Start: gives each loop one turn on the caller's thread, waiting up to maxWait for I/O in each.
    void Turn(Duration maxWait = Duration::zero());

    // Closes every listener and session, and returns when all have gone. Peers have the grace, in real time, to read
    // what is left for them.
    void Stop(Duration grace);

    std::string_view BackendName() const;
    const Environment& Env() const { return env_; }

private:
    friend class Connection;
    friend class DatagramPort;
    friend class Listener;

    IoLoop& NextLoop();
    std::uint64_t NextSessionId() { return ++lastSessionId_; }

    const Environment env_;
    std::vector<std::unique_ptr<IoLoop>> loops_;
    std::atomic<std::size_t> nextLoop_ = 0;
    std::atomic<std::uint64_t> lastSessionId_ = 0;
    std::unique_ptr<ThreadManager> threads_;  // null until Start
    bool turned_ = false;
    bool stopped_ = false;
};

}  // namespace tickroom
