#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <queue>
#include <random>
#include <string>
#include <vector>

#include "ServerCore/Net/ClientService.h"
#include "ServerCore/Net/Network.h"
#include "Tools/DummyClient/Bot.h"
#include "Tools/DummyClient/BotCarrier.h"
#include "Tools/DummyClient/DelayLine.h"
#include "Tools/DummyClient/Report.h"

namespace tickroom {

struct SwarmOptions {
    NetAddress server;
    bool usesWebSocket = false;
    std::size_t clients = 100;
    double connectsPerSecond = 500;
    Duration duration = std::chrono::seconds(10);
    FilterFactory filter;
    // What is under the WebSocket, if there is one.
    FilterFactory tls;
    // Added to each round trip; of the jitter, a random part.
    Duration delay{};
    Duration jitter{};
    bool usesUdp = false;
    // Of each datagram, in each direction.
    double lossChance = 0;
    // One bot in so many decodes what it sees.
    std::size_t decodersInterval = 1;

    // For a swarm that is one of several: its first bot's index, and how many bots they have in all.
    std::size_t firstIndex = 0;
    std::size_t clientsInAll = clients;
    // Asked from the end of this swarm's ramp-up until it is true, so that all measure the same seconds.
    std::function<bool()> mayMeasure = [] { return true; };
};

// One thread of a load test: ramps the bots up, measures for the duration, and winds them down. It runs them and their
// sockets on the thread that calls Step, so bots need no locks.
class Swarm {
public:
    enum class Phase { RampingUp, Measuring, WindingDown, Done };

    // It turns the network, which must not be started.
    Swarm(Network& network, const SwarmOptions& options, BotFactory makeBot);
    ~Swarm();
    Swarm(const Swarm&) = delete;
    Swarm& operator=(const Swarm&) = delete;

    // Waits for maxWait at most. It moves on by one phase at most, so the caller sees each.
    Phase Step(Duration maxWait);
    // Ends the ramp-up or the measurement early.
    void WindDown();

    const Tally& GetTally() const { return tally_; }
    const Timeline& GetTimeline() const { return timeline_; }
    // Once done.
    Report MakeReport() const;

private:
    struct Appointment {
        TimePoint due;
        std::size_t bot;
        bool operator>(const Appointment& other) const { return due > other.due; }
    };

    TimePoint NextConnect() const;
    void ConnectDueBots(TimePoint now);
    void Dial(const std::shared_ptr<Bot>& bot);
    NetAddress Resolve(const Endpoint& server);
    void RunDueBots(TimePoint now);
    void TendLanes(TimePoint now);
    void Advance(TimePoint now);
    void AddMomentIfDue(TimePoint now);

    Network& network_;
    const Environment env_;
    const SwarmOptions options_;
    const TimePoint startedAt_;
    Counter& bytesReceived_;
    Tally tally_;
    DelayLine delayLine_;
    detail::BotWiring wiring_;
    // Each bot's turn comes once in a period, and the turns are spread over it.
    TimePoint nextTendedAt_ = startedAt_;
    std::size_t nextTended_ = 0;
    std::shared_ptr<ClientService> service_;
    std::shared_ptr<ClientService> serviceWithoutWebSocket_;
    const BotFactory makeBot_;
    std::vector<std::shared_ptr<Bot>> bots_;
    std::shared_ptr<Bot> dialling_;
    std::map<std::string, NetAddress> hosts_;
    std::multimap<TimePoint, std::shared_ptr<Bot>> successors_;
    std::priority_queue<Appointment, std::vector<Appointment>, std::greater<>> agenda_;
    std::minstd_rand random_{1};  // NOLINT(bugprone-random-generator-seed): runs should repeat

    Phase phase_ = Phase::RampingUp;
    // Within the window; until it ends, their values at its start.
    std::uint64_t windowBytes_ = 0;
    std::uint64_t windowPackets_ = 0;

    Timeline timeline_;
    TimePoint momentAt_ = startedAt_;
    std::uint64_t bytesAtMoment_ = bytesReceived_.Value();

    TimePoint advancedAt_;
    double clientSeconds_ = 0;
    std::size_t playingAtEnd_ = 0;
    bool completed_ = false;
};

}  // namespace tickroom
