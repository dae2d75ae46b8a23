#include "Tools/DummyClient/Swarm.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <utility>

#include "Protocol/Messages.h"
#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Prefetch.h"
#include "ServerCore/Net/Url.h"

namespace tickroom {
namespace {

// Bots begin at random moments within this, so that their packets do not come in step.
constexpr std::chrono::microseconds kStagger = std::chrono::milliseconds(200);
constexpr Duration kTendingPeriod = std::chrono::milliseconds(100);
constexpr std::size_t kPrefetchedBotBytes = 1280;

}  // namespace

Swarm::Swarm(Network& network, const SwarmOptions& options, BotFactory makeBot)
    : network_(network),
      env_(network.Env()),
      options_(options),
      startedAt_(env_.clock.Now()),
      bytesReceived_(env_.counters["bytes.received"]),
      delayLine_(options.delay, options.jitter),
      wiring_{network, options.usesUdp ? detail::MakeClientsLaneCipher() : nullptr, options.lossChance,
              options.decodersInterval},
      makeBot_(std::move(makeBot)) {
    ServiceLimits limits = ServiceLimits::ForClients();
    // Those that are still closing count too.
    limits.maxConnections = std::numeric_limits<std::size_t>::max();
    const auto takeBot = [this] { return std::move(dialling_); };
    service_ = ClientService::Create(network, takeBot, limits, options.filter);
    serviceWithoutWebSocket_ = ClientService::Create(network, takeBot, limits, options.tls);
}

// The bots refer to the tally until they have closed.
Swarm::~Swarm() {
    network_.Stop(std::chrono::seconds(1));
}

Swarm::Phase Swarm::Step(Duration maxWait) {
    const TimePoint now = env_.clock.Now();
    ConnectDueBots(now);
    delayLine_.DeliverDue(now);
    RunDueBots(now);
    if (options_.usesUdp) TendLanes(now);

    TimePoint wakeAt = std::min({now + maxWait, NextConnect(), delayLine_.NextDue()});
    if (options_.usesUdp) wakeAt = std::min(wakeAt, std::max(nextTendedAt_, now + kTendingPeriod / 10));
    if (!agenda_.empty()) wakeAt = std::min(wakeAt, agenda_.top().due);
    if (!successors_.empty()) wakeAt = std::min(wakeAt, successors_.begin()->first);
    if (phase_ == Phase::Measuring) wakeAt = std::min(wakeAt, tally_.windowEnd);
    network_.Turn(wakeAt - now);

    AddMomentIfDue(env_.clock.Now());
    Advance(env_.clock.Now());
    return phase_;
}

TimePoint Swarm::NextConnect() const {
    if (phase_ != Phase::RampingUp || bots_.size() == options_.clients) return TimePoint::max();
    return startedAt_ + FromSeconds(static_cast<double>(bots_.size()) / options_.connectsPerSecond);
}

void Swarm::ConnectDueBots(TimePoint now) {
    while (NextConnect() <= now) {
        const std::size_t index = bots_.size();
        const auto replace = [this, index](std::shared_ptr<Bot> successor, TimePoint when) {
            successors_.emplace(when, bots_[index] = std::move(successor));
            if (phase_ == Phase::WindingDown) bots_[index]->Finish();
        };
        const auto resolve = [this](const Endpoint& server) { return Resolve(server); };
        Dial(bots_.emplace_back(
            makeBot_({env_.clock, tally_, delayLine_, options_.firstIndex + index, options_.clientsInAll, replace,
                      makeBot_, resolve, options_.usesWebSocket, &wiring_})));
        agenda_.push({now + std::chrono::microseconds(random_() % kStagger.count()), index});
    }
    while (!successors_.empty() && successors_.begin()->first <= now)
        Dial(successors_.extract(successors_.begin()).mapped());
}

void Swarm::Dial(const std::shared_ptr<Bot>& bot) {
    if (bot->HasFinished()) return;
    dialling_ = bot;
    bot->isDialled_ = true;
    (bot->writesOwnWebSocket_ ? serviceWithoutWebSocket_ : service_)->Connect(bot->server_.value_or(options_.server));
}

// Once for each name, since every bot waits meanwhile.
NetAddress Swarm::Resolve(const Endpoint& server) {
    std::string host = server.host;
    std::uint16_t port = server.port;
    if (options_.usesWebSocket) {
        if (server.url.empty()) throw Error("a server of the cluster has no WebSocket");
        const Url url = Url::Parse(server.url);
        host = url.host;
        port = url.port.value_or(url.scheme == "wss" ? 443 : 80);
    }
    if (!hosts_.contains(host)) hosts_.emplace(host, NetAddress::Resolve(host, 0));
    return hosts_.at(host).WithPort(port);
}

void Swarm::RunDueBots(TimePoint now) {
    while (!agenda_.empty() && agenda_.top().due <= now) {
        const Appointment next = agenda_.top();
        agenda_.pop();
        if (!agenda_.empty()) detail::Prefetch(bots_[agenda_.top().bot].get(), kPrefetchedBotBytes);
        if (tally_.IsInWindow(next.due)) tally_.ownLateness.Record(now - next.due);
        // A copy, since it may be replaced meanwhile.
        const std::shared_ptr<Bot> bot = bots_[next.bot];
        if (!bot->HasFinished()) agenda_.push({bot->Act(next.due), next.bot});
    }
}

void Swarm::TendLanes(TimePoint now) {
    nextTendedAt_ = std::max(nextTendedAt_, now - kTendingPeriod);
    for (; nextTendedAt_ < now && !bots_.empty(); nextTendedAt_ += kTendingPeriod / static_cast<int>(bots_.size())) {
        nextTended_ = (nextTended_ + 1) % bots_.size();
        if (!bots_[nextTended_]->HasFinished()) bots_[nextTended_]->TendLane();
    }
}

void Swarm::AddMomentIfDue(TimePoint now) {
    // However long the run, the timeline stays small.
    const Duration period = std::max<Duration>(std::chrono::seconds(1), options_.duration / 10'000);
    if (now - momentAt_ < period || phase_ > Phase::Measuring) return;
    const LatencyHistogram latency = std::exchange(tally_.recentLatency, {});
    const std::uint64_t bytes = bytesReceived_.Value() - std::exchange(bytesAtMoment_, bytesReceived_.Value());
    timeline_.push_back({.atS = ToSeconds(now - startedAt_),
                         .playing = static_cast<double>(tally_.playing),
                         .p50Ms = latency.QuantileMs(0.5),
                         .p99Ms = latency.QuantileMs(0.99),
                         .kilobytesInPerS = static_cast<double>(bytes) / 1000 / ToSeconds(now - momentAt_),
                         .serverTickMs = ToMilliseconds(std::exchange(tally_.recentServerTick, {}))});
    momentAt_ = now;
}

void Swarm::Advance(TimePoint now) {
    if (phase_ == Phase::Measuring)
        clientSeconds_ += static_cast<double>(tally_.playing) * ToSeconds(now - advancedAt_);
    advancedAt_ = now;

    const bool allFinished = tally_.finished == bots_.size();
    if (phase_ == Phase::RampingUp && tally_.arrived == options_.clients && options_.mayMeasure()) {
        phase_ = allFinished ? Phase::Done : Phase::Measuring;
        if (allFinished) return;
        tally_.windowStart = now;
        tally_.windowEnd = now + options_.duration;
        windowBytes_ = bytesReceived_.Value();
        windowPackets_ = tally_.packetsReceived;
    } else if (phase_ == Phase::Measuring && (now >= tally_.windowEnd || allFinished)) {
        completed_ = now >= tally_.windowEnd;
        WindDown();
    } else if (phase_ == Phase::WindingDown && allFinished) {
        phase_ = Phase::Done;
    }
}

void Swarm::WindDown() {
    const bool wasMeasuring = phase_ == Phase::Measuring;
    if (wasMeasuring) {
        tally_.windowEnd = env_.clock.Now();
        windowBytes_ = bytesReceived_.Value() - windowBytes_;
        windowPackets_ = tally_.packetsReceived - windowPackets_;
    } else if (phase_ != Phase::RampingUp) {
        return;
    }
    phase_ = Phase::WindingDown;
    // One that is between two connections is still in the run.
    playingAtEnd_ = wasMeasuring ? bots_.size() - tally_.finished : tally_.playing;
    for (const std::shared_ptr<Bot>& bot : bots_) {
        if (!bot->HasFinished()) bot->WindDown();
    }
}

Report Swarm::MakeReport() const {
    const double seconds = ToSeconds(tally_.windowEnd - tally_.windowStart);
    const auto perClientSecond = [&](std::uint64_t total) {
        return clientSeconds_ > 0 ? static_cast<double>(total) / clientSeconds_ : 0;
    };
    return {.clients = options_.clients,
            .clientsConnected = playingAtEnd_,
            .seconds = seconds,
            .completed = completed_,
            .bytesInPerClientS = perClientSecond(windowBytes_),
            .packetsInPerClientS = perClientSecond(windowPackets_),
            .snapshotsPerClientS = perClientSecond(tally_.snapshots),
            .tally = tally_,
            .timeline = timeline_};
}

}  // namespace tickroom
