#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "ServerCore/Net/Gate.h"
#include "ServerCore/Net/IoLoop.h"
#include "ServerCore/Net/RecvBuffer.h"
#include "ServerCore/Net/SendQueue.h"
#include "ServerCore/Net/Session.h"
#include "ServerCore/Net/StreamFilter.h"

namespace tickroom {

class Service;

// The machinery behind a Session, which owns it. Other threads only leave requests; the loop's thread does the rest.
//
//     New -> Connecting -> Open -> Draining -> Closing -> Closed
//
// The session hears OnDisconnected on leaving Open. Draining then writes what is queued, ends our half of the stream,
// and reads to the end of the peer's: closing a socket with unread bytes would reset it and lose our last words.
class Connection final : public SocketEvents, public IoLoop::Member, private detail::FilterHost {
public:
    // Leftovers from OnRecv beyond this close the connection. It holds the largest frame and the largest read.
    static constexpr std::size_t kMaxUnreadBytes = std::size_t{128} * 1024;

    // Any thread. Gives the session its connection and has the loop adopt the socket or, without one, connect.
    // The service has counted it, and is told when it has gone.
    static void Open(const std::shared_ptr<Session>& session, std::shared_ptr<Service> service, const NetAddress& peer,
                     std::optional<NativeSocket> accepted);

    Connection(Session& session, std::shared_ptr<Service> service, const NetAddress& peer);

    // Any thread.
    bool Enqueue(std::span<const SendBuffer> buffers);
    void Flush();
    void RequestClose(CloseReason reason, std::string detail);
    void RequestReset(CloseReason reason, std::string detail);
    void MarkLoggedIn() { loggedIn_ = true; }
    void NoteActivity() { wasActive_ = true; }
    bool IsConnected() const { return opened_ && !closeRequested_; }
    std::uint64_t Id() const { return id_; }
    const NetAddress& Peer() const override { return *peer_.load(); }
    std::size_t QueuedBytes() const { return sendQueue_.SizeBytes(); }
    void Prefetch() const override;

    // The loop's thread. False, and closing, when the peer is over its budget.
    bool AdmitPacket();
    bool ChargeBytes(std::size_t count);
    // The loop's thread.
    void StopReading();
    void Evict();
    const std::shared_ptr<detail::Budget>& GetBudget() const { return budget_; }

private:
    enum class State { New, Connecting, Open, Draining, Closing, Closed };

    std::shared_ptr<Connection> Shared();
    bool RecordCloseLocked(CloseReason reason, std::string detail);
    void ScheduleLocked();

    void Start(std::optional<NativeSocket> accepted);
    void BecomeOpen();
    void BeginDraining();
    void Write();
    void GatherQueued(std::vector<ConstBytes>& pieces, std::size_t maxPieces);
    void GatherFiltered(std::vector<ConstBytes>& pieces);
    void ReadProxyHeader(ConstBytes bytes);
    void Receive(ConstBytes bytes);
    void Unfilter(ConstBytes bytes);
    bool Charge(detail::Cost cost, std::size_t amount, CloseReason reason, const char* excess);
    bool ChargeConnecting();
    void CloseForLimit(CloseReason reason, std::string detail);
    void CheckPeerIsThere(TimePoint now);
    void Fail(CloseReason reason, std::string detail);
    void CloseSocket();
    void ReportDisconnect();
    void Deliver(ConstBytes bytes);
    template <class Callback>
    void CallSession(Callback callback);

    const detail::TrustedProxies& Proxies() const override;
    bool IsForwarded() const override { return !namedClients_.empty(); }
    bool MayShakeHands() override;
    bool ChargeFrames(std::size_t count) override;
    bool AdoptClient(const NetAddress& client) override;
    void Refuse(std::string why) override { RequestClose(CloseReason::Refused, std::move(why)); }
    void NoteFileServed() override { hasServedFile_ = true; }

    void OnScheduled() override;
    void OnSweep(TimePoint now) override;
    void OnStop(IoLoop::StopMode mode) override;

    void OnConnectCompleted(std::error_code error) override;
    void OnReceived(ConstBytes bytes) override;
    void OnReceiveEnded(std::error_code error) override;
    void OnSendCompleted(std::size_t sentBytes, std::error_code error) override;
    void OnClosed() override;

    Session& session_;
    const std::shared_ptr<Service> service_;
    IoLoop& loop_;
    const NetAddress socketPeer_;
    // The socket's peer, or the last client that a proxy has named. Earlier ones stay, as other threads may be reading.
    std::atomic<const NetAddress*> peer_ = &socketPeer_;
    std::forward_list<NetAddress> namedClients_;
    bool hasServedFile_ = false;
    const std::uint64_t id_;
    std::atomic<bool> opened_ = false;
    std::atomic<bool> loggedIn_ = false;
    std::atomic<bool> resetRequested_ = false;
    std::atomic<bool> wasActive_ = false;  // elsewhere than on this socket, since the last sweep

    std::mutex mutex_;  // taken before the loop's; guards changes to what follows
    SendQueue sendQueue_;
    std::atomic<bool> scheduled_ = false;
    std::atomic<bool> closeRequested_ = false;  // once set, the reason and the detail never change
    CloseReason closeReason_ = CloseReason::Requested;
    std::string closeDetail_;

    // With a filter, what is queued passes through it a share at a time, and the socket is given the result.
    struct Filtering {
        std::unique_ptr<StreamFilter> filter;
        ByteList waiting;
        ByteList sending;
        bool hasFinished = false;
    };

    // The loop's thread alone.
    std::unique_ptr<Filtering> filtering_;
    State state_ = State::New;
    IoSocket* socket_ = nullptr;
    bool sending_ = false;
    bool sendFinished_ = false;
    bool receiveEnded_ = false;
    bool awaitsProxyHeader_ = false;
    bool awaitsHandshake_ = false;
    bool isPeerProbed_ = false;
    // A download has used up its address's budget, and goes on at the next sweep.
    bool isPaused_ = false;
    TimePoint stateSince_;
    TimePoint receivedAt_;
    RecvBuffer recvBuffer_;
    TimePoint peerAnsweredAt_;
    TimePoint activeAt_;
    std::size_t ignoredBytes_ = 0;
    std::shared_ptr<detail::Budget> budget_;  // from the moment that it is open
};

}  // namespace tickroom
