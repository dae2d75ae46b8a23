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

// Makes one bot. The load test calls it for each client, and with --threads it does so from several threads at once.
using BotFactory = std::function<std::shared_ptr<Bot>(const BotContext&)>;

// What a load test gives to each bot. Pass it on to the constructor of Bot or PlayerBot.
struct BotContext {
    const Clock& clock;
    Tally& tally;
    DelayLine& delayLine;
    std::size_t index;    // The bot's number, from 0. Use it as a random seed, so that a run can be repeated.
    std::size_t clients;  // How many bots the run has in all.
    // The members below are for the load test's own use.
    std::function<void(std::shared_ptr<Bot>, TimePoint)> replace;
    const BotFactory& makeBot;
    std::function<NetAddress(const Endpoint&)> resolve;
    bool usesWebSocket = false;
    detail::BotWiring* wiring = nullptr;
};

// One simulated client of a load test. Derive from it for a protocol of your own, and from PlayerBot for a game that
// uses the engine's logins and rooms.
//
// All of a bot's functions run on one thread, which it shares with other bots, so none of them may block. With
// --threads, data that several bots share needs a lock.
class Bot : public PacketSession {
public:
    // How long a bot waits for any answer.
    static constexpr Duration kPatience = std::chrono::seconds(10);

    explicit Bot(const BotContext& context) : context_(context) {}

    // Takes the bot's next step, and returns the time of the step after it. `due` is the time that the last Act
    // returned, which may be past. The first Act may come before the bot has connected.
    virtual TimePoint Act(TimePoint due) = 0;
    // Called once, when the run is over. Collect the answers that are owed, say goodbye, and call Finish, now or later.
    // The load test ends only when every bot has finished.
    virtual void WindDown() = 0;

    bool HasFinished() const { return finished_; }

protected:
    TimePoint Now() const { return context_.clock.Now(); }
    std::size_t Index() const { return context_.index; }

    // Call it once the bot is in the game. Measuring begins only when every bot has called it, or has finished.
    void BeginPlaying();
    // Adds the time from `due` until now to the report's latency. Pass the time at which the request was due, and not
    // the time at which it left, so that a stall on either side shows.
    void RecordAnswer(TimePoint due);
    // Call it for each snapshot, so that the report has their rate and the gaps between them.
    void CountSnapshot(std::size_t thingsInView);
    // Counts an error in the report, under that text. The bot goes on.
    void RecordError(std::string_view what);
    // Counts an error, and finishes. It does nothing if the bot has finished already.
    void Fail(std::string_view what);
    // Closes the connection and takes the bot out of the run, without an error.
    void Finish();
    // Ends this connection without an error, and puts another bot in this one's place. Make the successor with
    // Context(). It connects after the pause, to `server` or else to the load test's server.
    void HandOver(std::shared_ptr<Bot> successor, Duration pause, std::optional<NetAddress> server = {});
    // Called for each packet from the server, after the delay that --delay-ms and --jitter-ms add.
    virtual void OnMessage(std::uint16_t id, ConstBytes body) = 0;
    // Called when the connection fails or the server closes it, unless the bot has finished.
    virtual void OnLost(const std::string& why) { Fail(why); }

    const BotContext& Context() const { return context_; }

private:
    friend class PlayerBot;
    friend class RudeBot;
    friend class RunnerBot;
    friend class Swarm;

    std::shared_ptr<Bot> SharedBot() { return std::static_pointer_cast<Bot>(shared_from_this()); }
    // These two are for a bot with a UDP lane. The load test calls TendLane ten times a second.
    virtual void TendLane() {}
    virtual bool TookSnapshotFromLane() const { return false; }

    void Arrive();
    bool Retire();
    void OnPacket(std::uint16_t id, ConstBytes body) final;
    void OnDisconnected(CloseReason reason, std::string_view detail) final;

    const BotContext context_;
    TimePoint heard_;  // When the last packet in the delay line is due.
    std::optional<TimePoint> lastSnapshotAt_;
    std::optional<NetAddress> server_;  // If set, the bot connects here instead of to the load test's server.
    bool writesOwnWebSocket_ = false;
    bool keepsThings_ = true;
    bool isDialled_ = false;
    bool hasArrived_ = false;
    bool playing_ = false;
    bool finished_ = false;
};

}  // namespace tickroom
