#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "ServerCore/Base/Clock.h"
#include "ServerCore/Base/SendBuffer.h"

namespace tickroom {

struct ServerAddress {
    std::string host = "127.0.0.1";
    std::uint16_t port = 7777;
    // The server's certificate must be for the host, and signed by one in the PEM file; without a file, by one that
    // the system trusts.
    bool useTls = false;
    std::string tlsAuthorityFile;
};

// How a Client reaches its server. The built-in one is TCP and UDP on a thread of its own; write another for a
// platform's own sockets. The game thread calls it, and no call may wait.
class ClientTransport {
public:
    using PacketCallback = std::function<void(std::uint16_t id, ConstBytes body, TimePoint arrived)>;
    using DatagramCallback = std::function<void(ConstBytes datagram, TimePoint arrived)>;

    virtual ~ClientTransport() = default;

    // It ends the connection that it had. What is sent while it connects waits.
    virtual void Open(const ServerAddress& address) = 0;
    virtual void Close() = 0;
    virtual void Send(const SendBuffer& frames) = 0;
    // Hands over the packets that have arrived. Once the connection has failed or ended, returns why.
    virtual std::optional<std::string> Drain(const PacketCallback& onPacket) = 0;
    virtual TimePoint Now() const = 0;

    // A transport that has UDP overrides these four. The datagrams are sealed already, and any of them may be lost.
    virtual bool HasDatagrams() const { return false; }
    // To that port of the connection's server, until the connection ends. If it fails, play stays on the connection.
    virtual void OpenDatagrams(std::uint16_t /*port*/) {}
    virtual void SendDatagram(ConstBytes /*datagram*/) {}
    virtual void DrainDatagrams(const DatagramCallback& /*onDatagram*/) {}
};

}  // namespace tickroom
