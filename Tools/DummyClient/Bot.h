#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "ServerCore/Base/Clock.h"
#include "ServerCore/Net/PacketSession.h"

namespace tickroom {

class Bot;
class DelayLine;
struct BotContext;
struct Endpoint;
struct Tally;

namespace detail {
struct BotWiring;
}

using BotFactory = std::function<std::shared_ptr<Bot>(const BotContext&)>;

struct BotContext {
    const Clock& clock;
    Tally& tally;
    DelayLine& delayLine;
    std::size_t index;  // also the seed, so a run can be repeated
    std::size_t clients;
    // For the load test's own use.
    std::function<void(std::shared_ptr<Bot>, TimePoint)> replace;
    const BotFactory& makeBot;
    std::function<NetAddress(const Endpoint&)> resolve;
    bool usesWebSocket = false;
    detail::BotWiring* wiring = nullptr;
};

// One simulated player. Everything it does happens on its swarm's thread.
class Bot : public PacketSession {
public:
    // How long a bot waits for any answer.
    static constexpr Duration kPatience = std::chrono::seconds(10);

    explicit Bot(const BotContext& context) : context_(context) {}

    // Does what was due at the given time, which may be past, and returns when the next thing is due.
    virtual TimePoint Act(TimePoint due) = 0;
    // The run is over: collect the answers that are owed, say goodbye, and call Finish.
    virtual void WindDown() = 0;

    bool HasFinished() const { return finished_; }

protected:
    TimePoint Now() const { return context_.clock.Now(); }
    std::size_t Index() const { return context_.index; }

    // The bot is in the game. The ramp-up ends when every bot is, or has finished.
    void BeginPlaying();
    // Measured from when the request was due, not from when it left, so a stall on either side shows.
    void RecordAnswer(TimePoint due);
    // Call it for each snapshot, so that the report has their rate and the gaps between them.
    void CountSnapshot(std::size_t thingsInView);
    void RecordError(std::string_view what);
    void Fail(std::string_view what);
    void Finish();
    // Ends this connection without an error. The successor, made with Context(), connects after the pause.
    void HandOver(std::shared_ptr<Bot> successor, Duration pause, std::optional<NetAddress> server = {});
    // A packet from the server, after the added delay.
    virtual void OnMessage(std::uint16_t id, ConstBytes body) = 0;
    // The connection has failed or ended by itself.
    virtual void OnLost(const std::string& why) { Fail(why); }

    const BotContext& Context() const { return context_; }

private:
    friend class PlayerBot;
    friend class RudeBot;
    friend class RunnerBot;
    friend class Swarm;

    std::shared_ptr<Bot> SharedBot() { return std::static_pointer_cast<Bot>(shared_from_this()); }
    // For a bot with a UDP lane: the swarm calls the first ten times a second.
    virtual void TendLane() {}
    virtual bool TookSnapshotFromLane() const { return false; }

    void Arrive();
    bool Retire();
    void OnPacket(std::uint16_t id, ConstBytes body) final;
    void OnDisconnected(CloseReason reason, std::string_view detail) final;

    const BotContext context_;
    TimePoint heard_;  // When the last packet in the delay line is due.
    std::optional<TimePoint> lastSnapshotAt_;
    std::optional<NetAddress> server_;  // In place of the load test's.
    bool writesOwnWebSocket_ = false;
    bool keepsThings_ = true;
    bool isDialled_ = false;
    bool hasArrived_ = false;
    bool playing_ = false;
    bool finished_ = false;
};

}  // namespace tickroom
