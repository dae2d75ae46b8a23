#pragma once

#include <chrono>
#include <cstddef>

#include "ServerCore/Base/Clock.h"

namespace tickroom {

// What one peer of a service, or all of them, may cost. A peer that passes a limit is refused or closed.
// Zero turns off a limit whose comment says so.
// Deadlines are checked four times a second.
struct ServiceLimits {
    // The most connections at once. A connection counts until its socket is closed.
    std::size_t maxConnections = 50'000;
    // The most from one IPv4 address or IPv6 /64. Loopback is exempt. The default leaves room for an office or a net
    // cafe. 0: off.
    std::size_t maxConnectionsPerAddress = 256;

    // The time from connecting until you call Session::MarkLoggedIn. 0: off, which suits a server with no login.
    Duration loginTimeout = std::chrono::seconds(30);
    // How long a peer may send nothing. 0: off.
    Duration idleTimeout = std::chrono::minutes(5);
    // How long an outgoing connection may take to be made.
    Duration connectTimeout = std::chrono::seconds(10);
    // How long a closing peer has to read what is left and hang up. Then the connection is reset.
    Duration closeTimeout = std::chrono::seconds(2);

    // The steady rate of one PacketSession's packets. The default is twice what a gamepad sends. 0: off.
    std::size_t packetsPerSecond = 500;
    // How many packets may arrive at once. The default is eight seconds of a gamepad's, held up on the way.
    std::size_t packetBurst = 2000;

    // The most bytes of one session that Send has accepted and the operating system has not yet taken.
    std::size_t maxQueuedBytes = std::size_t{1024} * 1024;

    // How long the peer's machine may fail to answer, as after a pulled cable. A program that is frozen or does not
    // read still counts as there. 0: off.
    Duration peerTimeout = std::chrono::seconds(25);

    // The limits for a client, which trusts its server. The server may send as much or as little as it likes.
    static ServiceLimits ForClients() {
        ServiceLimits limits;
        limits.maxConnectionsPerAddress = 0;
        limits.loginTimeout = limits.idleTimeout = limits.peerTimeout = Duration::zero();
        limits.packetsPerSecond = 0;
        return limits;
    }
};

}  // namespace tickroom
