#pragma once

#include <cstddef>
#include <cstdint>

#include "ServerCore/Net/Session.h"

namespace tickroom {

// A Session that receives whole packets. It cuts the stream into frames (see FrameHeader), and closes a peer that
// exceeds ServiceLimits::packetsPerSecond. Derive from it, and pass each packet to a generated Dispatch.
class PacketSession : public Session {
protected:
    // Runs on the session's I/O thread. The body is valid only during the call. No packet is delivered after a
    // Disconnect.
    virtual void OnPacket(std::uint16_t id, ConstBytes body) = 0;

private:
    std::size_t OnRecv(ConstBytes bytes) final;
};

}  // namespace tickroom
