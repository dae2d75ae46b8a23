#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <mutex>
#include <string>

#include "GameServer/Console/ConsoleRequest.h"
#include "GameServer/Console/ConsoleSetup.h"
#include "ServerCore/Base/ChildProcess.h"
#include "ServerCore/Job/JobQueue.h"

namespace tickroom::detail {

// The server's end of ReplayProtocol.h. It has one process at a time, for the replay that was last asked about. List
// and Ask are its jobs, and wait for the disk and for that process.
class ReplayViewer final : public JobQueue {
public:
    static constexpr std::size_t kMostReplaysListed = 500;
    // A process that takes longer over an answer is ended, and so is one that is not asked anything for longer.
    static constexpr Duration kAnswerTime = std::chrono::minutes(1);
    static constexpr Duration kIdleTime = std::chrono::minutes(5);

    // The other queue keeps the time while this one waits.
    ReplayViewer(JobSystem& jobs, JobQueue& other, const ConsoleSetup& setup);

    ConsoleJson List(const std::string& text) const;
    // Throws Failure or Error.
    HttpResponse Ask(const std::string& name, const ConsoleQuery& query);
    // Any thread. A job that is waiting for the process then fails, as do all later ones.
    void Stop();

private:
    std::shared_ptr<ChildProcess> Open(const std::string& name);
    void Close();

    JobQueue& other_;
    const ConsoleSetup& setup_;
    std::string openName_;
    TimerHandle closer_;

    std::mutex mutex_;  // guards these two, for Stop
    std::shared_ptr<ChildProcess> process_;
    bool hasStopped_ = false;
};

}  // namespace tickroom::detail
