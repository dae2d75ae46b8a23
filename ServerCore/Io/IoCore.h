#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "ServerCore/Base/Bytes.h"
#include "ServerCore/Base/Clock.h"
#include "ServerCore/Base/NetAddress.h"

// The completion contract that every back end keeps:
//
// - A core and its handles belong to the one thread that calls Poll, except where a function says otherwise.
// - Events are delivered from Poll alone, never from the call that started the operation.
// - A handle keeps its owner alive. After Close the owner hears only OnClosed, which comes once the last operation is
//   back from the operating system; by then the handle is gone.

namespace tickroom {

class IoCore;

// A socket that no core has taken yet.
enum class NativeSocket : std::intptr_t {};

// Linux would grow this to megabytes for each peer that does not read, out of sight of the session's own limit.
inline constexpr int kSocketSendBufferBytes = 128 * 1024;
// Wine takes 1,024 buffers in one call, as does Linux.
inline constexpr std::size_t kMaxBuffersPerSend = 1024;

// What crosses any path on the internet in one piece. A longer datagram that arrives is dropped.
inline constexpr std::size_t kMaxDatagramBytes = 1200;
// A server's socket holds the datagrams of all its clients while the thread is busy.
inline constexpr int kServerDatagramBufferBytes = 4 * 1024 * 1024;

struct Datagram {
    NetAddress peer;
    // At a server's socket that is bound to all addresses: the one that the peer wrote to, with port 0. An answer must
    // come from there to pass the peer's NAT. Elsewhere it is left as it is made.
    NetAddress local;
    ConstBytes bytes;
};

enum class DatagramUse { Server, Client };

class HandleEvents {
public:
    virtual ~HandleEvents() = default;
    virtual void OnClosed() = 0;
};

class SocketEvents : public HandleEvents {
public:
    virtual void OnConnectCompleted(std::error_code error) = 0;
    // A back end that has a batch of receives may call this for each before it delivers the first.
    virtual void Prefetch() const {}
    // The bytes are the back end's, and valid during the call.
    virtual void OnReceived(ConstBytes bytes) = 0;
    // No error means that the peer finished sending. Nothing is received after this.
    virtual void OnReceiveEnded(std::error_code error) = 0;
    // It may have sent less than it was given.
    virtual void OnSendCompleted(std::size_t sentBytes, std::error_code error) = 0;
};

class AcceptorEvents : public HandleEvents {
public:
    // The receiver passes the socket to Adopt or Discard, on any core of the same back end.
    virtual void OnAccepted(NativeSocket socket, const NetAddress& peer) = 0;
    // The process lacks something, such as descriptors. Accepting rests until Start is called again.
    // A peer that gives up while being accepted is not reported.
    virtual void OnAcceptFailed(std::error_code error) = 0;
};

class DatagramEvents : public HandleEvents {
public:
    // The bytes are the back end's, and valid during the call. Errors that earlier datagrams caused are not reported.
    virtual void OnDatagrams(std::span<const Datagram> batch) = 0;
    // Once after each Send that took fewer than it was given.
    virtual void OnWritable() = 0;
};

// The lifetime rules, written once. A back end brackets each operation with Began and Ended, and its destructor closes
// the socket.
class IoHandle {
public:
    virtual ~IoHandle() = default;
    IoHandle(const IoHandle&) = delete;
    IoHandle& operator=(const IoHandle&) = delete;

    // Cancels what is pending. Bytes that the system has already taken are still sent.
    void Close();

protected:
    IoHandle(IoCore& core, std::shared_ptr<HandleEvents> owner);

    // Makes every pending operation complete soon.
    virtual void CancelPending() = 0;

    void Began() { ++pending_; }
    // Whether the owner still wants the result. The handle stays valid until Poll returns, either way.
    bool Ended();
    bool IsClosing() const { return closing_; }
    HandleEvents& Owner() const { return *owner_; }

private:
    friend class IoCore;

    IoCore& core_;
    std::shared_ptr<HandleEvents> owner_;
    int pending_ = 0;
    bool closing_ = false;
};

class IoSocket : public IoHandle {
public:
    // Called once. Receiving then goes on by itself until OnReceiveEnded.
    virtual void StartReceiving() = 0;
    // For good. What is already on its way may still be delivered; then the system's buffers fill.
    virtual void StopReceiving() = 0;
    // One at a time, of up to kMaxBuffersPerSend buffers. The list is copied; its bytes stay valid until
    // OnSendCompleted or OnClosed.
    virtual void Send(std::span<const ConstBytes> buffers) = 0;
    // The peer reads to the end of what was sent, and then sees the end of the stream. No send may be pending.
    virtual void FinishSending() = 0;
    // Makes Close drop unsent bytes and reset the connection, so the system keeps nothing for a peer that will not
    // read.
    virtual void ResetOnClose() = 0;

    // From now on the system probes a peer that is silent, and ends the connection if the peer's machine has not
    // answered for about so long.
    virtual void ProbePeer(Duration /*patience*/) {}

    struct PeerSilence {
        // Since the peer's machine last acknowledged anything.
        Duration length{};
        bool isAnswerOverdue = false;
    };

    // For Linux, which does not probe while it is sending again, and does that for a quarter of an hour. Elsewhere
    // ProbePeer covers that too, and this reports no silence.
    virtual PeerSilence MeasureSilence() { return {}; }

protected:
    IoSocket(IoCore& core, std::shared_ptr<SocketEvents> owner) : IoHandle(core, std::move(owner)) {}
    SocketEvents& Events() const { return static_cast<SocketEvents&>(Owner()); }
};

class IoAcceptor : public IoHandle {
public:
    virtual void Start() = 0;

protected:
    IoAcceptor(IoCore& core, std::shared_ptr<AcceptorEvents> owner) : IoHandle(core, std::move(owner)) {}
    AcceptorEvents& Events() const { return static_cast<AcceptorEvents&>(Owner()); }
};

// It receives from the moment that it is adopted.
class IoDatagramSocket : public IoHandle {
public:
    // Returns how many it is done with, and keeps none of the bytes. One that the system refuses is done with too, as
    // if it had been lost on the way. After fewer than all, the owner waits for OnWritable.
    virtual std::size_t Send(std::span<const Datagram> batch) = 0;

protected:
    IoDatagramSocket(IoCore& core, std::shared_ptr<DatagramEvents> owner) : IoHandle(core, std::move(owner)) {}
    DatagramEvents& Events() const { return static_cast<DatagramEvents&>(Owner()); }
};

struct BoundDatagramSocket {
    NativeSocket socket{};
    NetAddress address;  // with the port that the system chose, if 0 was asked for
    DatagramUse use = DatagramUse::Server;
    // Windows gives a port's datagrams to one thread, so there all but the first of its sockets only send.
    bool receives = true;

    // Whether the system is to say which of the machine's addresses each datagram was written to.
    bool NeedsLocalAddresses() const { return use == DatagramUse::Server && address.Prefix(0) == address.WithPort(0); }
};

struct ListeningSocket {
    NativeSocket socket{};
    NetAddress address;  // with the port that the system chose, if 0 was asked for
};

// Destroy it only when HandleCount is 0.
class IoCore {
public:
    virtual ~IoCore() = default;

    virtual std::string_view Name() const = 0;

    // Any thread. Throws std::system_error.
    virtual ListeningSocket Listen(const NetAddress& address) = 0;
    // Any thread. So many sockets that share one port, each for AdoptDatagrams on a core of its own. Any of them may
    // get a peer's next datagram. Throws std::system_error.
    virtual std::vector<BoundDatagramSocket> BindDatagrams(const NetAddress& address, DatagramUse use,
                                                           std::size_t count) = 0;
    // Any thread.
    virtual void Discard(NativeSocket socket) = 0;
    // Any thread. Ends the current wait in Poll, or else the next one.
    virtual void Wake() = 0;

    // These four throw std::system_error, having closed the socket and kept nothing.
    virtual IoAcceptor& AdoptListener(NativeSocket socket, std::shared_ptr<AcceptorEvents> owner) = 0;
    virtual IoSocket& Adopt(NativeSocket socket, std::shared_ptr<SocketEvents> owner) = 0;
    virtual IoSocket& Connect(const NetAddress& address, std::shared_ptr<SocketEvents> owner) = 0;
    virtual IoDatagramSocket& AdoptDatagrams(const BoundDatagramSocket& bound,
                                             std::shared_ptr<DatagramEvents> owner) = 0;

    // Submits what was started, waits up to the timeout for a completion, and delivers a bounded batch of them.
    // Returns their number. It may return early with none.
    std::size_t Poll(Duration timeout);

    std::size_t HandleCount() const { return handles_; }

private:
    friend class IoHandle;

    virtual std::size_t Complete(Duration timeout) = 0;

    std::size_t handles_ = 0;
    std::vector<std::unique_ptr<IoHandle>> finished_;
};

}  // namespace tickroom
