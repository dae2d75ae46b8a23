#include "Tools/DummyClient/BotCarrier.h"

#include <cstdint>
#include <memory>
#include <span>

#include "Tools/DummyClient/DelayLine.h"
#include "Tools/DummyClient/Tally.h"

namespace tickroom::detail {

// The bot owns this carrier, so whoever holds the bot may use it.
void BotCarrier::Open(std::uint16_t port) {
    server_ = port == 0 ? bot_.Peer() : bot_.Peer().WithPort(port);
    port_ = DatagramPort::ForClient(context_.wiring->network, server_,
                                    [this, owner = bot_.weak_from_this()](std::span<const Datagram> batch) {
                                        const std::shared_ptr<Session> alive = owner.lock();
                                        if (!alive) return;
                                        for (const Datagram& datagram : batch) OnDatagram(datagram.bytes);
                                    });
}

void BotCarrier::Send(ConstBytes datagram) {
    if (DrawLoss()) return;
    port_->Enqueue(0, {.peer = server_, .bytes = datagram});
    port_->Flush(0);
}

bool BotCarrier::DrawLoss() const {
    BotWiring& wiring = *context_.wiring;
    return wiring.lossChance > 0 && static_cast<double>(wiring.random()) < wiring.lossChance * 0x1p32;
}

// Unlike the session's packets, datagrams overtake each other when their delays differ.
void BotCarrier::OnDatagram(ConstBytes datagram) {
    if (bot_.HasFinished() || DrawLoss()) return;
    ++context_.tally.packetsReceived;
    if (context_.delayLine.IsOff()) {
        receiver_(datagram);
        return;
    }
    context_.delayLine.Add(Now(), {},
                           [this, alive = bot_.shared_from_this(), kept = ByteList(datagram.begin(), datagram.end())] {
                               if (!bot_.HasFinished()) receiver_(kept);
                           });
}

}  // namespace tickroom::detail
