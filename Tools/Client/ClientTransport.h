#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "ServerCore/Base/Clock.h"
#include "ServerCore/Base/SendBuffer.h"

namespace tickroom {

// Where a Client finds its server.
struct ServerAddress {
    std::string host = "127.0.0.1";
    std::uint16_t port = 7777;
    // With TLS, the server's certificate must be for the host, and be signed by an authority in the PEM file. Without a
    // file, the client trusts the system's authorities.
    bool useTls = false;
    std::string tlsAuthorityFile;
};

// How a Client reaches its server. The built-in transport is TCP and UDP on threads of its own. Write another to use a
// platform's own sockets. The Client calls it on the game's thread, so no function may wait.
class ClientTransport {
public:
    using PacketCallback = std::function<void(std::uint16_t id, ConstBytes body, TimePoint arrived)>;
    using DatagramCallback = std::function<void(ConstBytes datagram, TimePoint arrived)>;

    virtual ~ClientTransport() = default;

    // Ends any earlier connection, and begins a new one. Keep what Send is given until that is open.
    virtual void Open(const ServerAddress& address) = 0;
    virtual void Close() = 0;
    // Sends one or more whole frames, which have their headers already.
    virtual void Send(const SendBuffer& frames) = 0;
    // Calls onPacket for each packet that has arrived, in order, with its time of arrival by Now. The callback may call
    // Send or Close. Returns why the connection has failed or ended, or nothing while it lasts.
    virtual std::optional<std::string> Drain(const PacketCallback& onPacket) = 0;
    // A steady clock, by which the Client measures all its times.
    virtual TimePoint Now() const = 0;

    // A transport that has UDP overrides these four. The datagrams are encrypted already, and any of them may be lost.
    virtual bool HasDatagrams() const { return false; }
    // Opens a UDP socket to that port of the same server, until the connection ends. If that fails, play stays on the
    // connection.
    virtual void OpenDatagrams(std::uint16_t /*port*/) {}
    virtual void SendDatagram(ConstBytes /*datagram*/) {}
    virtual void DrainDatagrams(const DatagramCallback& /*onDatagram*/) {}
};

}  // namespace tickroom
