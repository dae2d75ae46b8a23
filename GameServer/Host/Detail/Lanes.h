#pragma once

#include <cstdint>
#include <memory>
#include <shared_mutex>
#include <span>
#include <vector>

#include "GameServer/Host/Detail/ServerLane.h"

namespace tickroom {

class Network;

namespace detail {

class SessionLink;

// A server's UDP port, and the lanes behind it. It takes each datagram to the lane whose id it has, whatever address it
// comes from. Any thread. The network must stop before it is destroyed.
class Lanes {
public:
    // Throws Error if it cannot have the address. The game port's number tells what a welcome must say of it.
    Lanes(Network& network, const NetAddress& address, std::uint16_t gamePort, RandomSource& random, Traffic& traffic);
    ~Lanes();
    Lanes(const Lanes&) = delete;
    Lanes& operator=(const Lanes&) = delete;

    const NetAddress& Address() const;

    // Gives the link a lane with new keys, and holds the link until Remove. Nobody else may have the link yet.
    void Add(const std::shared_ptr<SessionLink>& link);
    void Remove(const SessionLink& link);

private:
    void Receive(std::span<const Datagram> batch, wire::ClientDatagram& message);
    SessionLink* Find(const Datagram& datagram) const;

    const std::unique_ptr<LaneCipher> cipher_;
    LaneServices services_;
    std::uint16_t offeredPort_ = 0;

    std::shared_mutex mutex_;  // guards these two
    // By the lane's id, which is never 0. An id may be given out again at once, since the keys differ.
    std::vector<std::shared_ptr<SessionLink>> links_{1};
    std::vector<std::uint32_t> freeIds_;

    std::unique_ptr<DatagramPort> port_;
};

}  // namespace detail
}  // namespace tickroom
