#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>

#include "ServerCore/Job/ThreadManager.h"
#include "Tools/DummyClient/Swarm.h"

namespace tickroom {

// One run of a load test. It shares the bots out among swarms, each on a thread and a network of its own, and joins
// what they report. The functions are for the thread that has made it.
class SwarmThreads {
public:
    // Of all the swarms together.
    struct Progress {
        bool hasBegunMeasuring = true;
        bool isDone = true;
        std::size_t finishedBots = 0;
        std::uint64_t errors = 0;
        // The next one that has not been given yet.
        std::optional<Moment> moment;
    };

    SwarmThreads(const Clock& clock, Logger& log, Backend backend, const SwarmOptions& options,
                 const BotFactory& makeBot, std::size_t threads);
    ~SwarmThreads();
    SwarmThreads(const SwarmThreads&) = delete;
    SwarmThreads& operator=(const SwarmThreads&) = delete;

    Progress TakeProgress();
    // Ends the ramp-up or the measurement early.
    void WindDown() { isWindingDown_ = true; }
    // Once done. Throws what a swarm threw.
    Report MakeReport();

private:
    // What one swarm's thread tells the others.
    struct Share {
        bool hasRampedUp = false;
        bool hasBegunMeasuring = false;
        bool isDone = false;
        std::size_t finishedBots = 0;
        std::uint64_t errors = 0;
        std::deque<Moment> moments;
        Report report;
        std::exception_ptr failure;
    };

    void Run(Share& share, Network& network, SwarmOptions options, const BotFactory& makeBot);

    std::atomic<bool> isWindingDown_ = false;
    std::mutex mutex_;  // guards what is in the shares
    std::deque<Share> shares_;
    ThreadManager threads_;
};

}  // namespace tickroom
