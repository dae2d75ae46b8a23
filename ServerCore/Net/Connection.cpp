#include "ServerCore/Net/Connection.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Prefetch.h"
#include "ServerCore/Net/Network.h"
#include "ServerCore/Net/Service.h"

namespace tickroom {
namespace {

using detail::Cost;

constexpr std::size_t kMaxFilteredBytes = std::size_t{32} * 1024;
constexpr std::size_t kMaxIdleFilteredBytes = 2048;

// A peer that has sent this much since it was told to go has had time to read why.
constexpr std::size_t kMaxIgnoredBytes = std::size_t{1024} * 1024;

bool HasPassed(Duration limit, TimePoint since, TimePoint now) {
    return limit != Duration::zero() && now - since >= limit;
}

}  // namespace

void Connection::Open(const std::shared_ptr<Session>& session, std::shared_ptr<Service> service, const NetAddress& peer,
                      std::optional<NativeSocket> accepted) {
    session->connection_ = std::make_unique<Connection>(*session, std::move(service), peer);
    Connection& connection = *session->connection_;
    if (!connection.loop_.Post([self = connection.Shared(), accepted] { self->Start(accepted); })) {
        // The loop has finished, so this thread is the only one that knows the connection.
        if (accepted) connection.loop_.Core().Discard(*accepted);
        connection.Fail(CloseReason::Shutdown, {});
    }
}

Connection::Connection(Session& session, std::shared_ptr<Service> service, const NetAddress& peer)
    : session_(session),
      service_(std::move(service)),
      loop_(service_->network_.NextLoop()),
      socketPeer_(peer),
      id_(service_->network_.NextSessionId()),
      stateSince_(service_->env_.clock.Now()) {}

// Holding the connection holds its session.
std::shared_ptr<Connection> Connection::Shared() {
    return {session_.shared_from_this(), this};
}

bool Connection::Enqueue(std::span<const SendBuffer> buffers) {
    const std::size_t limitBytes = service_->limits_.maxQueuedBytes;
    {
        const std::lock_guard lock(mutex_);
        if (closeRequested_) return false;
        if (sendQueue_.Add(buffers, limitBytes)) {
            ScheduleLocked();
            return true;
        }
    }
    // There is no point in waiting for a peer that is being closed for not reading.
    RequestReset(CloseReason::SendQueueFull, fmt::format("more than {} bytes were waiting", limitBytes));
    return false;
}

void Connection::Flush() {
    if (scheduled_) loop_.Wake();
}

void Connection::RequestClose(CloseReason reason, std::string detail) {
    {
        const std::lock_guard lock(mutex_);
        if (RecordCloseLocked(reason, std::move(detail))) ScheduleLocked();
    }
    Flush();
}

void Connection::RequestReset(CloseReason reason, std::string detail) {
    if (!closeRequested_) resetRequested_ = true;
    RequestClose(reason, std::move(detail));
}

void Connection::StopReading() {
    if (state_ == State::Open) socket_->StopReceiving();
}

void Connection::Evict() {
    if (state_ == State::Open || state_ == State::Draining) Fail(CloseReason::ServerFull, {});
}

void Connection::CloseForLimit(CloseReason reason, std::string detail) {
    CallSession([&] { session_.SendLastWords(reason, detail); });
    RequestClose(reason, std::move(detail));
}

// False when an earlier reason stands.
bool Connection::RecordCloseLocked(CloseReason reason, std::string detail) {
    if (closeRequested_) return false;
    closeReason_ = reason;
    closeDetail_ = std::move(detail);
    closeRequested_ = true;
    return true;
}

void Connection::ScheduleLocked() {
    if (!scheduled_) scheduled_ = loop_.Schedule(Shared());
}

bool Connection::AdmitPacket() {
    if (budget_->TrySpend(Cost::Packets, 1, receivedAt_)) return true;
    CloseForLimit(CloseReason::RateLimited,
                  fmt::format("more than {} packets a second", service_->limits_.packetsPerSecond));
    return false;
}

// False, and closing, when the budget refuses.
bool Connection::Charge(Cost cost, std::size_t amount, CloseReason reason, const char* excess) {
    if (budget_->TrySpend(cost, amount, receivedAt_)) return true;
    CloseForLimit(reason, excess);
    return false;
}

bool Connection::ChargeBytes(std::size_t count) {
    return Charge(Cost::Bytes, count, CloseReason::RateLimited, "more bytes than max_bytes_per_second allows");
}

bool Connection::ChargeFrames(std::size_t count) {
    return Charge(Cost::Frames, count, CloseReason::RateLimited, "more frames than max_packets_per_second allows");
}

bool Connection::ChargeConnecting() {
    return Charge(Cost::Connections, 1, CloseReason::TooManyFromPeer,
                  "more new connections than max_connects_per_second allows");
}

bool Connection::MayShakeHands() {
    awaitsHandshake_ = !budget_->TrySpend(Cost::Handshakes, 1, service_->env_.clock.Now());
    return !awaitsHandshake_;
}

const detail::TrustedProxies& Connection::Proxies() const {
    return service_->gate_->proxies;
}

bool Connection::AdoptClient(const NetAddress& client) {
    std::shared_ptr<detail::Budget> clientsBudget = service_->OpenBudget(client);
    service_->CloseBudget(budget_);
    budget_ = std::move(clientsBudget);
    namedClients_.push_front(client);
    peer_ = &namedClients_.front();
    if (service_->AdmitForwarded(client)) return ChargeConnecting();
    CloseForLimit(CloseReason::TooManyFromPeer, "more connections than max_connections_per_address allows");
    return false;
}

void Connection::Start(std::optional<NativeSocket> accepted) {
    TICKROOM_ASSERT(loop_.IsCurrent());
    try {
        socket_ = accepted ? &loop_.Core().Adopt(*accepted, Shared()) : &loop_.Core().Connect(socketPeer_, Shared());
    } catch (const std::system_error& error) {
        Fail(accepted ? CloseReason::ConnectionLost : CloseReason::ConnectFailed, error.code().message());
        return;
    }
    state_ = State::Connecting;
    loop_.Join(*this);
    if (closeRequested_) {
        Fail(closeReason_, {});
    } else if (accepted) {
        BecomeOpen();
    }
}

void Connection::OnConnectCompleted(std::error_code error) {
    if (error) {
        Fail(CloseReason::ConnectFailed, error.message());
    } else {
        BecomeOpen();
    }
}

void Connection::BecomeOpen() {
    state_ = State::Open;
    stateSince_ = receivedAt_ = service_->env_.clock.Now();
    budget_ = service_->OpenBudget(socketPeer_);
    if (!ChargeConnecting()) {
        Fail(CloseReason::TooManyFromPeer, {});
        return;
    }
    awaitsProxyHeader_ =
        service_->gate_->proxyProtocol != detail::Gate::ProxyProtocol::Off && Proxies().Contains(socketPeer_);
    opened_ = true;
    socket_->StartReceiving();
    CallSession([&] {
        if (service_->filterFactory_) {
            filtering_ = std::make_unique<Filtering>();
            filtering_->filter = service_->filterFactory_();
            filtering_->filter->AttachTo(*this);
            filtering_->filter->Begin(filtering_->waiting);
        }
        session_.OnConnected();
    });
    Write();
}

void Connection::OnScheduled() {
    TICKROOM_ASSERT(loop_.IsCurrent());
    {
        const std::lock_guard lock(mutex_);
        scheduled_ = false;
    }
    if (closeRequested_) {
        if ((state_ == State::Open && resetRequested_) || state_ == State::Connecting) Fail(closeReason_, {});
        if (state_ == State::Open) BeginDraining();
    }
    Write();
}

void Connection::BeginDraining() {
    state_ = State::Draining;
    stateSince_ = service_->env_.clock.Now();
    ReportDisconnect();
}

void Connection::Write() {
    if (sending_ || isPaused_ || (state_ != State::Open && state_ != State::Draining)) return;
    std::vector<ConstBytes>& pieces = loop_.GatherScratch();
    pieces.clear();
    filtering_ ? GatherFiltered(pieces) : GatherQueued(pieces, kMaxBuffersPerSend);
    if (!pieces.empty()) {
        sending_ = true;
        socket_->Send(pieces);
    } else if (state_ == State::Draining) {
        if (!std::exchange(sendFinished_, true)) socket_->FinishSending();
        if (receiveEnded_) CloseSocket();
    }
}

void Connection::GatherQueued(std::vector<ConstBytes>& pieces, std::size_t maxPieces) {
    if (sendQueue_.SizeBytes() == 0) return;
    {
        const std::lock_guard lock(mutex_);
        sendQueue_.LineUp();
    }
    sendQueue_.Gather(pieces, maxPieces);
}

void Connection::GatherFiltered(std::vector<ConstBytes>& pieces) {
    auto& [filter, waiting, sending, hasFinished] = *filtering_;
    try {
        hasFinished |= !filter;
        if (sending.empty() && !hasFinished && filter->CanEncode()) GatherQueued(pieces, kMaxBuffersPerSend);
        ByteList& plain = loop_.FilterScratch();
        plain.clear();
        for (const ConstBytes piece : pieces)
            Append(plain, piece.first(std::min(piece.size(), kMaxFilteredBytes - plain.size())));
        if (!plain.empty()) {
            sendQueue_.MarkSent(plain.size());
            filter->Encode(plain, waiting);
        } else if (sending.empty() && state_ == State::Draining && !hasFinished) {
            hasFinished = !filter->Continue(waiting);
            if (hasFinished) {
                filter->Finish(waiting);
            } else {
                // A long answer may take longer than the close timeout, as long as it keeps going.
                stateSince_ = service_->env_.clock.Now();
                isPaused_ = !waiting.empty() && !budget_->TrySpend(Cost::Downloads, waiting.size(), stateSince_);
            }
        }
    } catch (...) {
        hasFinished = true;
        RequestClose(CloseReason::BadStream, CurrentExceptionText());
    }
    if (sending.empty()) sending.swap(waiting);
    pieces.assign(sending.empty() ? 0 : 1, sending);
}

void Connection::Unfilter(ConstBytes bytes) {
    ByteList& plain = loop_.FilterScratch();
    plain.clear();
    std::optional<std::string> fault;
    try {
        filtering_->filter->Decode(bytes, plain, filtering_->waiting);
    } catch (...) {
        fault = CurrentExceptionText();
    }
    if (!plain.empty()) CallSession([&] { Deliver(plain); });
    if (fault) {
        RequestClose(CloseReason::BadStream, *fault);
    } else if (filtering_->filter->HasEnded()) {
        RequestClose(CloseReason::PeerClosed, {});
    } else if (filtering_->waiting.size() > service_->limits_.maxQueuedBytes) {
        RequestReset(CloseReason::SendQueueFull, "it does not read the answers that it asks for");
    }
    Write();
}

void Connection::OnSendCompleted(std::size_t sentBytes, std::error_code error) {
    sending_ = false;
    if (error) {
        Fail(CloseReason::ConnectionLost, error.message());
        return;
    }
    service_->bytesSent_.Add(sentBytes);
    if (filtering_) {
        ByteList& sending = filtering_->sending;
        sending.erase(sending.begin(), sending.begin() + static_cast<std::ptrdiff_t>(sentBytes));
        if (sending.empty() && sending.capacity() > kMaxIdleFilteredBytes) sending.shrink_to_fit();
    } else {
        sendQueue_.MarkSent(sentBytes);
    }
    Write();
}

void Connection::Prefetch() const {
    detail::Prefetch(this);
    detail::Prefetch(budget_.get(), detail::Budget::kHotBytes);
    if (!closeRequested_) session_.OnPrefetch();
}

void Connection::OnReceived(ConstBytes bytes) {
    service_->bytesReceived_.Add(bytes.size());
    if (closeRequested_) {
        ignoredBytes_ += bytes.size();
        if (ignoredBytes_ > kMaxIgnoredBytes && state_ == State::Draining && budget_->IsLimited(Cost::Bytes))
            Fail(closeReason_, {});
        return;
    }
    receivedAt_ = service_->env_.clock.Now();
    if (!ChargeBytes(bytes.size()) || !ChargeFrames(1)) return;
    if (awaitsProxyHeader_) {
        ReadProxyHeader(bytes);
    } else {
        Receive(bytes);
    }
}

void Connection::ReadProxyHeader(ConstBytes bytes) {
    using enum detail::ProxyHeader::State;
    recvBuffer_.Write(bytes);
    detail::ProxyHeader header;
    try {
        header = detail::ProxyHeader::Read(recvBuffer_.Unread());
    } catch (const Error& error) {
        RequestClose(CloseReason::BadStream, error.what());
        return;
    }
    if (header.state == Incomplete) return;
    if (header.state == Absent && service_->gate_->proxyProtocol == detail::Gate::ProxyProtocol::Required) {
        RequestClose(CloseReason::BadStream, "it is from a trusted proxy, and does not open with a PROXY header");
        return;
    }
    awaitsProxyHeader_ = false;
    if (header.client && !AdoptClient(*header.client)) return;
    const RecvBuffer opening = std::exchange(recvBuffer_, {});
    if (const ConstBytes rest = opening.Unread().subspan(header.sizeBytes); !rest.empty()) Receive(rest);
}

void Connection::Receive(ConstBytes bytes) {
    filtering_ ? Unfilter(bytes) : CallSession([&] { Deliver(bytes); });
    if (recvBuffer_.Unread().size() > kMaxUnreadBytes) {
        RequestClose(CloseReason::BadFrame, fmt::format("more than {} bytes made no message", kMaxUnreadBytes));
    }
}

void Connection::Deliver(ConstBytes bytes) {
    const auto offer = [&](ConstBytes offered) { return std::min(session_.OnRecv(offered), offered.size()); };
    if (recvBuffer_.Unread().empty()) {
        recvBuffer_.Write(bytes.subspan(offer(bytes)));
    } else {
        recvBuffer_.Write(bytes);
        recvBuffer_.Consume(offer(recvBuffer_.Unread()));
    }
}

void Connection::OnReceiveEnded(std::error_code error) {
    if (error) {
        Fail(CloseReason::ConnectionLost, error.message());
        return;
    }
    receiveEnded_ = true;
    RequestClose(CloseReason::PeerClosed, {});
    Write();
}

void Connection::OnSweep(TimePoint now) {
    const ServiceLimits& limits = service_->limits_;
    if (isPaused_) {
        isPaused_ = false;
        Write();
    }
    if (awaitsHandshake_ && !closeRequested_) Unfilter({});
    if (wasActive_.exchange(false)) activeAt_ = now;
    if (state_ == State::Connecting && now - stateSince_ >= limits.connectTimeout) {
        Fail(CloseReason::ConnectFailed, fmt::format("no answer in {} s", ToSeconds(limits.connectTimeout)));
    } else if (state_ == State::Draining && now - stateSince_ >= limits.closeTimeout) {
        service_->env_.counters["sessions.reset_at_deadline"].Add();
        Fail(closeReason_, {});
    } else if (state_ == State::Open && !loggedIn_ && HasPassed(limits.loginTimeout, stateSince_, now)) {
        CloseForLimit(CloseReason::LoginTimeout,
                      fmt::format("no login in {} s (if this client did log in, a server with its own login must call "
                                  "Session::MarkLoggedIn, or set loginTimeout to 0)",
                                  ToSeconds(limits.loginTimeout)));
    } else if (state_ == State::Open && HasPassed(limits.idleTimeout, std::max(receivedAt_, activeAt_), now)) {
        RequestClose(CloseReason::IdleTimeout, fmt::format("nothing received in {} s", ToSeconds(limits.idleTimeout)));
    } else if (state_ == State::Open && limits.peerTimeout != Duration::zero()) {
        CheckPeerIsThere(now);
    }
}

// A peer that keeps sending costs no system call here, and a silent one few.
void Connection::CheckPeerIsThere(TimePoint now) {
    const Duration timeout = service_->limits_.peerTimeout;
    const Duration silence = now - std::max(receivedAt_, peerAnsweredAt_);
    if (!isPeerProbed_ && silence >= timeout / 5) {
        isPeerProbed_ = true;
        socket_->ProbePeer(timeout - timeout / 5);
    }
    if (silence < timeout) return;
    const IoSocket::PeerSilence measured = socket_->MeasureSilence();
    if (measured.length >= timeout && measured.isAnswerOverdue) {
        Fail(CloseReason::ConnectionLost, fmt::format("its machine has not answered in {} s", ToSeconds(timeout)));
    } else {
        // One whose window is full is probed seldom, and has a long silence without owing an answer.
        peerAnsweredAt_ = now - std::min(measured.length, timeout - timeout / 10);
    }
}

void Connection::OnStop(IoLoop::StopMode mode) {
    if (mode == IoLoop::StopMode::Drain) {
        RequestClose(CloseReason::Shutdown, {});
    } else if (state_ != State::Closing) {
        Fail(CloseReason::Shutdown, {});
    }
}

// Ends the connection without draining. An earlier reason stands.
void Connection::Fail(CloseReason reason, std::string detail) {
    {
        const std::lock_guard lock(mutex_);
        RecordCloseLocked(reason, std::move(detail));
    }
    if (state_ != State::Draining) ReportDisconnect();
    if (!socket_) {
        OnClosed();
        return;
    }
    socket_->ResetOnClose();
    CloseSocket();
}

void Connection::CloseSocket() {
    state_ = State::Closing;
    socket_->Close();
}

void Connection::ReportDisconnect() {
    const bool isRoutine = hasServedFile_ && closeReason_ == CloseReason::PeerClosed;
    service_->RecordClose(fmt::format("session {} ({})", id_, Peer().ToString()), closeReason_, closeDetail_,
                          isRoutine);
    CallSession([&] { session_.OnDisconnected(closeReason_, closeDetail_); });
    // The next connection from that address may come before this one has drained.
    if (budget_) service_->CloseBudget(budget_);
}

// The operating system no longer reads the queued buffers, and a room may hold the session for a while yet.
void Connection::OnClosed() {
    state_ = State::Closed;
    if (std::exchange(socket_, nullptr)) loop_.Leave(*this);
    sendQueue_.Clear();
    recvBuffer_ = RecvBuffer();
    filtering_.reset();
    service_->Release(Peer());
}

template <class Callback>
void Connection::CallSession(Callback callback) {
    try {
        callback();
    } catch (...) {
        std::string what = CurrentExceptionText();
        service_->env_.log.Error("a callback of session {} threw: {}", id_, what);
        RequestClose(CloseReason::HandlerFailed, std::move(what));
    }
}

}  // namespace tickroom
