#include "GameServer/Host/Detail/Lanes.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <span>

#include "EngineServerHandler.h"
#include "GameServer/Admin/Traffic.h"
#include "GameServer/Host/Detail/SessionLink.h"
#include "GameServer/Login/Secrets.h"
#include "ServerCore/Base/Prefetch.h"
#include "ServerCore/Net/DatagramPort.h"
#include "ServerCore/Net/Network.h"

namespace tickroom::detail {
namespace {

LaneKey MakeLaneKey(RandomSource& random) {
    LaneKey key;
    for (std::size_t offset = 0; offset < key.size(); offset += sizeof(std::uint64_t)) {
        const std::uint64_t bits = random.Next();
        std::memcpy(&key[offset], &bits, sizeof bits);
    }
    return key;
}

}  // namespace

Lanes::Lanes(Network& network, const NetAddress& address, std::uint16_t gamePort, RandomSource& random,
             Traffic& traffic)
    : cipher_(MakeServersLaneCipher()),
      services_{.clock = network.Env().clock,
                .random = random,
                .cipher = *cipher_,
                .traffic = traffic,
                .port = nullptr,
                .rejected = network.Env().counters["datagrams.rejected"],
                .opened = network.Env().counters["lanes.opened"],
                .moved = network.Env().counters["lanes.moved"],
                .fallbacks = network.Env().counters["lanes.fallbacks"],
                .slowedSnapshots = network.Env().counters["lanes.slowed_ticks"]},
      // Each socket has its own copy of the message, which keeps its memory from one datagram to the next.
      port_(DatagramPort::ForServer(network, address,
                                    [this, message = wire::ClientDatagram()](std::span<const Datagram> batch) mutable {
                                        Receive(batch, message);
                                    })) {
    services_.port = port_.get();
    // A client behind a forwarded port knows its public number, and we do not.
    offeredPort_ = Address().Port() == gamePort ? 0 : Address().Port();
}

Lanes::~Lanes() = default;

const NetAddress& Lanes::Address() const {
    return port_->Address();
}

void Lanes::Add(const std::shared_ptr<SessionLink>& link) {
    LaneOffer offer{0, offeredPort_, MakeLaneKey(services_.random), MakeLaneKey(services_.random)};
    const std::lock_guard lock(mutex_);
    if (freeIds_.empty()) {
        freeIds_.push_back(static_cast<std::uint32_t>(links_.size()));
        links_.emplace_back();
    }
    offer.id = freeIds_.back();
    link->SetLane(std::make_unique<ServerLane>(services_, offer));
    links_[offer.id] = link;
    freeIds_.pop_back();
}

void Lanes::Remove(const SessionLink& link) {
    const std::lock_guard lock(mutex_);
    links_[link.Offer()->id].reset();
    freeIds_.push_back(link.Offer()->id);
}

SessionLink* Lanes::Find(const Datagram& datagram) const {
    const std::uint32_t id = DatagramSeal::LaneIdOf(datagram.bytes);
    return id < links_.size() ? links_[id].get() : nullptr;
}

void Lanes::Receive(std::span<const Datagram> batch, wire::ClientDatagram& message) {
    const TimePoint now = services_.clock.Now();
    const std::shared_lock lock(mutex_);
    for (const Datagram& datagram : batch) Prefetch(Find(datagram));
    for (const Datagram& datagram : batch) {
        if (const SessionLink* link = Find(datagram)) link->PrefetchLane();
    }
    for (const Datagram& datagram : batch) {
        SessionLink* link = Find(datagram);
        if (!link) {
            services_.rejected.Add();
        } else if (link->GetLane().Receive(datagram, *link->budget, now, message)) {
            link->NoteDatagram(now);
            if (message.inputs_size() > 0)
                services_.traffic.CountIn(EngineServerHandler::PKT_C_INPUT, datagram.bytes.size());
            for (const wire::C_INPUT& input : message.inputs()) link->TakeInput(input);
        }
    }
}

}  // namespace tickroom::detail
