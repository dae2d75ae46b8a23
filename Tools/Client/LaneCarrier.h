#pragma once

#include <cstdint>
#include <memory>

#include "Protocol/DatagramSeal.h"
#include "ServerCore/Base/Clock.h"

namespace tickroom::detail {

// What a Conversation needs of its owner to use a UDP lane.
class LaneCarrier {
public:
    virtual ~LaneCarrier() = default;

    virtual TimePoint Now() const = 0;
    // To that port of the connection's server. 0 stands for the number of the connection's own.
    virtual void Open(std::uint16_t port) = 0;
    virtual void Send(ConstBytes datagram) = 0;
    // The lanes of one thread may share it.
    virtual LaneCipher& Cipher() = 0;
};

// One thread at a time.
std::unique_ptr<LaneCipher> MakeClientsLaneCipher();

}  // namespace tickroom::detail
