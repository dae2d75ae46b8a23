#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <memory>
#include <string>

#include "ServerCore/Base/Environment.h"

namespace tickroom {

class GlobalQueue;
class JobQueue;
class JobTimer;
class ThreadManager;
class Watchdog;
class WorkerStatus;

// The settings of a JobSystem.
struct JobOptions {
    // With 0 no thread starts, and the owner calls RunReady.
    std::size_t workers = 2;
    // A queue that has run this long goes to the back of the line once its current job returns.
    Duration timeSlice = std::chrono::milliseconds(2);
    // The watchdog logs the name of a job that runs longer than this. It does not stop the job.
    Duration stuckAfter = std::chrono::seconds(2);
    // What its workers are called, before their numbers.
    std::string name = "worker";
    // Gives the workers a lower priority in the operating system.
    bool isBackground = false;
};

// The workers that run JobQueues, and one more thread for timers and the watchdog, so that both go on when every
// worker is busy. The constructor starts them. Nothing may be posted to its queues once it is destroyed.
class JobSystem {
public:
    // How long Stop lets jobs that keep posting more jobs go on.
    static constexpr Duration kStopGrace = std::chrono::seconds(5);

    explicit JobSystem(const Environment& env, const JobOptions& options = {});
    ~JobSystem();
    JobSystem(const JobSystem&) = delete;
    JobSystem& operator=(const JobSystem&) = delete;

    // Only without workers: runs due timers and posted jobs on the caller's thread until none is left.
    void RunReady();

    // Drops the timers, lets the workers finish what was posted, and joins them. Do not call it from a job. Stop the
    // Network first, since sessions that close often post jobs. The destructor calls it too.
    void Stop();

    const Environment& Env() const { return env_; }
    std::size_t WorkerCount() const { return options_.workers; }

private:
    friend class JobQueue;

    void Work(WorkerStatus& status);
    void KeepTime();
    void RunTurn(JobQueue& queue, WorkerStatus& status) const;

    const Environment env_;
    const JobOptions options_;
    Counter& refused_;
    std::atomic<bool> stopping_ = false;
    TimePoint abandonAt_;  // in real time; written before stopping_

    // A queue that is destroyed with ready_ may still cancel its timers.
    std::unique_ptr<JobTimer> timer_;
    std::unique_ptr<GlobalQueue> ready_;
    std::unique_ptr<Watchdog> watchdog_;
    std::unique_ptr<ThreadManager> threads_;
};

}  // namespace tickroom
