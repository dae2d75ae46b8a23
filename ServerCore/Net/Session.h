#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "ServerCore/Base/NetAddress.h"
#include "ServerCore/Base/SendBuffer.h"
#include "ServerCore/Net/CloseReason.h"

namespace tickroom {

class Connection;

namespace detail {
class NetAccess;
}

// One connection, the same on every back end. Derive from it, and have a Service's factory create it.
// It delivers plain bytes; derive from PacketSession to get whole packets.
//
// Any thread may call the public functions. They work from OnConnected, or from the return of ClientService::Connect,
// until the Network is destroyed. So do not use or share a session in its constructor or in the factory.
//
// OnConnected, OnRecv and OnDisconnected run on one I/O thread, which other sessions share, so hand slow work to a
// JobQueue. If one of these hooks throws, the exception is logged and the session closes with HandlerFailed.
class Session : public std::enable_shared_from_this<Session> {
public:
    Session();
    virtual ~Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    // Queues the buffer, and never waits. Buffers never interleave, and those of one thread go out in the order of its
    // calls. False once the session is closing. Passing ServiceLimits::maxQueuedBytes closes it.
    bool Send(const SendBuffer& buffer);

    // Send in two steps, for a tick: enqueue for every session, then flush each. The first flush wakes the I/O thread,
    // which writes them all in one submission.
    bool Enqueue(std::span<const SendBuffer> buffers);
    void Flush();
    // Warms the cache for an Enqueue that is soon to come.
    void Prefetch() const;

    // Closes the session. What was sent before still arrives, unless the peer has not read it by the close timeout. A
    // connection that is still being made is given up. The reason and the detail go to the log and to OnDisconnected,
    // and not to the peer. If it is called twice, the first reason stands.
    void Disconnect(CloseReason reason, std::string detail = {});

    // Like Disconnect, but it drops what has not been sent and resets the connection.
    void Abort(CloseReason reason, std::string detail = {});

    // Call it once you accept the peer. Otherwise the session is closed at ServiceLimits::loginTimeout.
    void MarkLoggedIn();

    // True from just before OnConnected until a disconnect is asked for or noticed.
    bool IsConnected() const;
    // Unique within the Network.
    std::uint64_t Id() const;
    // The peer's address. Behind a trusted proxy it becomes the client's own address, before the first bytes are
    // delivered.
    const NetAddress& Peer() const;
    // The bytes that Send has accepted and the operating system has not yet taken.
    std::size_t QueuedBytes() const;

protected:
    // Lets a load test act as a client that has stalled. Call it on the I/O thread. The session soon receives nothing
    // more, and only a failed send tells it that the connection has ended.
    void StopReading();

    virtual void OnConnected() {}
    // Returns how many of the bytes it used. The rest is offered again when more has arrived. Leaving more than 128 KiB
    // unused closes the session with BadFrame.
    virtual std::size_t OnRecv(ConstBytes bytes) = 0;
    // Called exactly once, and last. For a connection that was never made it is the only hook that is called.
    virtual void OnDisconnected(CloseReason /*reason*/, std::string_view /*detail*/) {}
    // Bytes are about to be received, among those of many sessions. It may only warm the cache.
    virtual void OnPrefetch() const {}
    // Called on the sender's thread, for buffers that have been accepted.
    virtual void OnEnqueued(std::span<const SendBuffer> /*buffers*/) {}

private:
    friend class Connection;
    friend class PacketSession;
    friend class Service;
    friend class detail::NetAccess;

    // The connection is about to be closed for a limit or a deadline. What is sent from here still arrives.
    virtual void SendLastWords(CloseReason /*reason*/, std::string_view /*detail*/) {}

    Connection& GetConnection() const;

    std::unique_ptr<Connection> connection_;
};

}  // namespace tickroom
