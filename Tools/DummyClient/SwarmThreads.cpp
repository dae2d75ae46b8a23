#include "Tools/DummyClient/SwarmThreads.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <exception>
#include <mutex>
#include <utility>

namespace tickroom {

SwarmThreads::SwarmThreads(const Clock& clock, Logger& log, Backend backend, const SwarmOptions& options,
                           const BotFactory& makeBot, std::size_t threads)
    : shares_(std::min(threads, options.clients)) {
    for (std::size_t index = 0; index < shares_.size(); ++index) {
        SwarmOptions own = options;
        own.firstIndex = options.clients * index / shares_.size();
        own.clients = options.clients * (index + 1) / shares_.size() - own.firstIndex;
        own.connectsPerSecond /= static_cast<double>(shares_.size());
        threads_.Launch(fmt::format("swarm-{}", index), [=, this, &clock, &log, &share = shares_[index]] {
            try {
                Counters counters;
                // Gathering would add its pause to the latencies.
                Network network({clock, log, counters}, {.backend = backend, .gather = Duration::zero()});
                Run(share, network, own, makeBot);
            } catch (...) {
                isWindingDown_ = true;
                const std::lock_guard lock(mutex_);
                share.failure = std::current_exception();
            }
            const std::lock_guard lock(mutex_);
            share.isDone = true;
        });
    }
}

SwarmThreads::~SwarmThreads() {
    WindDown();
    threads_.Join();
}

void SwarmThreads::Run(Share& share, Network& network, SwarmOptions options, const BotFactory& makeBot) {
    constexpr Duration kLongestStep = std::chrono::milliseconds(20);
    options.mayMeasure = [&] {
        const std::lock_guard lock(mutex_);
        share.hasRampedUp = true;
        return std::ranges::all_of(shares_, &Share::hasRampedUp);
    };
    Swarm swarm(network, options, makeBot);
    std::size_t momentsTold = 0;
    for (Swarm::Phase phase = Swarm::Phase::RampingUp; phase != Swarm::Phase::Done;) {
        if (isWindingDown_) swarm.WindDown();
        const Swarm::Phase before = std::exchange(phase, swarm.Step(kLongestStep));
        if (phase == before && momentsTold == swarm.GetTimeline().size()) continue;

        const std::lock_guard lock(mutex_);
        share.hasBegunMeasuring |= phase == Swarm::Phase::Measuring;
        share.finishedBots = swarm.GetTally().finished;
        share.errors = swarm.GetTally().ErrorCount();
        if (momentsTold < swarm.GetTimeline().size()) share.moments.push_back(swarm.GetTimeline()[momentsTold++]);
    }
    const std::lock_guard lock(mutex_);
    share.report = swarm.MakeReport();
}

SwarmThreads::Progress SwarmThreads::TakeProgress() {
    const std::lock_guard lock(mutex_);
    const bool hasMoment = std::ranges::none_of(shares_, [](const Share& share) { return share.moments.empty(); });
    Progress progress;
    for (Share& share : shares_) {
        progress.hasBegunMeasuring &= share.hasBegunMeasuring;
        progress.isDone &= share.isDone;
        progress.finishedBots += share.finishedBots;
        progress.errors += share.errors;
        if (!hasMoment) continue;
        if (progress.moment) {
            progress.moment->Add(share.moments.front());
        } else {
            progress.moment = share.moments.front();
        }
        share.moments.pop_front();
    }
    return progress;
}

Report SwarmThreads::MakeReport() {
    threads_.Join();
    for (const Share& share : shares_) {
        if (share.failure) std::rethrow_exception(share.failure);
    }
    Report report = shares_.front().report;
    for (std::size_t index = 1; index < shares_.size(); ++index) report.Add(shares_[index].report);
    return report;
}

}  // namespace tickroom
