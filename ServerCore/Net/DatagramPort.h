#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "ServerCore/Io/IoCore.h"

namespace tickroom {

class Network;

// A UDP port on a network's I/O threads. A server's has a socket on each thread, and a client's has one. Any thread,
// for as long as the network is there. It closes when it is destroyed or the network stops.
class DatagramPort {
public:
    // For each socket. What would pass it is dropped, and counted as datagrams.dropped.
    static constexpr std::size_t kMaxWaitingBytes = std::size_t{4} * 1024 * 1024;

    // It runs on an I/O thread, perhaps for a moment after the port has been destroyed. Each socket has a copy.
    using Handler = std::function<void(std::span<const Datagram>)>;

    // These two throw Error.
    static std::unique_ptr<DatagramPort> ForServer(Network& network, const NetAddress& address, const Handler& handler);
    // On any free port from which that server can be reached.
    static std::unique_ptr<DatagramPort> ForClient(Network& network, const NetAddress& server, const Handler& handler);

    DatagramPort(Network& network, const NetAddress& address, DatagramUse use, const Handler& handler);
    ~DatagramPort();
    DatagramPort(const DatagramPort&) = delete;
    DatagramPort& operator=(const DatagramPort&) = delete;

    const NetAddress& Address() const { return address_; }

    // As a Session's two steps. The bytes are copied. The flow is any number that stays the same for one peer: it
    // chooses the socket, so that the peer's datagrams leave in order.
    void Enqueue(std::size_t flow, const Datagram& datagram);
    void Flush(std::size_t flow);

private:
    class Socket;

    NetAddress address_;
    std::vector<std::shared_ptr<Socket>> sockets_;
};

}  // namespace tickroom
