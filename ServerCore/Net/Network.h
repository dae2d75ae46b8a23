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

// The settings of a Network.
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

// Owns the I/O threads, among which services spread their sessions. Of your code they run only the sessions' factories
// and hooks. Call Start, Turn and Stop from the thread that owns the Network. Any thread that sends on a session must
// have ended before the Network is destroyed, so stop your JobSystem before then.
class Network {
public:
    // Throws Error when the back end is not available.
    explicit Network(const Environment& env, const NetworkOptions& options = {});
    // Runs on the given cores, one for each I/O thread.
    Network(const Environment& env, std::vector<std::unique_ptr<IoCore>> cores, Duration gather);
    ~Network();
    Network(const Network&) = delete;
    Network& operator=(const Network&) = delete;

    // Starts the I/O threads. Throws Error if the network has been started, turned or stopped before.
    void Start();
    // For a program with a loop of its own, in place of Start. It does one round of each I/O thread's work on the
    // caller's thread, and waits up to maxWait for I/O in each.
    void Turn(Duration maxWait = Duration::zero());

    // Closes every listener and session, and returns when all have gone. Each open session gets OnDisconnected
    // with Shutdown. Peers have the grace, in real time, to read what is left for them. The destructor stops the
    // network with no grace.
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
