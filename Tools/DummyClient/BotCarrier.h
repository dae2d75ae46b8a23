#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <random>
#include <utility>

#include "ServerCore/Net/DatagramPort.h"
#include "Tools/Client/LaneCarrier.h"
#include "Tools/DummyClient/Bot.h"

namespace tickroom::detail {

// How the bots of one swarm take snapshots. It belongs to the swarm's thread.
struct BotWiring {
    Network& network;
    // Null unless they ask for UDP.
    std::unique_ptr<LaneCipher> cipher;
    // Of each datagram, in each direction.
    double lossChance = 0;
    // One bot in so many keeps a world. The others only acknowledge.
    std::size_t decodersInterval = 1;
    std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed): runs should repeat
};

// A bot's UDP socket, with the load test's delay and loss. Each bot has its own, as each player would.
class BotCarrier final : public LaneCarrier {
public:
    using Receiver = std::function<void(ConstBytes datagram)>;

    // The receiver is called only while the bot is alive and has not finished.
    BotCarrier(Bot& bot, const BotContext& context, Receiver receiver)
        : bot_(bot), context_(context), receiver_(std::move(receiver)) {}

    TimePoint Now() const override { return context_.clock.Now(); }
    // Throws Error.
    void Open(std::uint16_t port) override;
    void Send(ConstBytes datagram) override;
    LaneCipher& Cipher() override { return *context_.wiring->cipher; }

private:
    bool DrawLoss() const;
    void OnDatagram(ConstBytes datagram);

    Bot& bot_;
    const BotContext& context_;
    const Receiver receiver_;
    NetAddress server_;
    std::unique_ptr<DatagramPort> port_;
};

}  // namespace tickroom::detail
