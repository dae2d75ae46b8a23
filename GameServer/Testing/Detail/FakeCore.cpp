#include "GameServer/Testing/Detail/FakeCore.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace tickroom::detail {
namespace {

// The most that a real back end delivers at once.
constexpr std::size_t kMaxReadBytes = std::size_t{32} * 1024;

}  // namespace

void Notify(FakeHandle* handle) {
    if (handle) handle->Notify();
}

namespace {

class FakeSocket final : public IoSocket, public FakeHandle {
public:
    FakeSocket(FakeCore& core, NativeSocket socket, std::shared_ptr<SocketEvents> owner)
        : IoSocket(core, std::move(owner)), FakeHandle(core, socket), end_(wire_.ends.at(socket)) {
        TICKROOM_ASSERT(!end_.handle && "a socket is adopted once");
        end_.handle = this;
    }
    ~FakeSocket() override {
        const Lock lock = fake_.Enter();
        end_.handle = nullptr;
        if (resetOnClose_) FakeWire::Reset(end_);
        Release();
    }

    // Under the lock.
    void Connect(const NetAddress& address) {
        call_ = Call{wire_.peerAddress.value_or(address), address, wire_.connectsUnanswered};
        Begin();
    }

    void StartReceiving() override {
        const Lock lock = EnterConnected();
        TICKROOM_ASSERT(!receiveStarted_ && "receiving is started once");
        receiveStarted_ = receiving_ = true;
        Begin();
    }

    void StopReceiving() override {
        const Lock lock = EnterConnected();
        isDeaf_ = true;
    }

    void Send(std::span<const ConstBytes> buffers) override {
        const Lock lock = EnterConnected();
        TICKROOM_ASSERT(lent_.empty() && "one send is in flight at a time");
        TICKROOM_ASSERT(!sendFinished_ && "nothing is sent after FinishSending");
        TICKROOM_ASSERT(!buffers.empty() && buffers.size() <= kMaxBuffersPerSend);

        std::size_t offered = 0;
        for (const ConstBytes buffer : buffers) offered += buffer.size();
        const std::size_t taken =
            fake_.Cut(std::min(offered, wire_.options.bufferBytes), wire_.options.shortSendChance);
        TICKROOM_ASSERT(taken > 0 && "a send has bytes");
        for (auto buffer = buffers.begin(); copyOfLent_.size() < taken; ++buffer) {
            lent_.push_back(buffer->first(std::min(buffer->size(), taken - copyOfLent_.size())));
            copyOfLent_ += AsText(lent_.back());
        }
        Begin();
    }

    void FinishSending() override {
        const Lock lock = EnterConnected();
        TICKROOM_ASSERT(lent_.empty() && "no send is pending at FinishSending");
        sendFinished_ = true;
        if (!end_.other) return;
        end_.other->peerFinished = true;
        detail::Notify(end_.other->handle);
        if (!end_.other->hangsUpInTurn) return;
        end_.peerFinished = true;
        Notify();
    }

    void ResetOnClose() override {
        TICKROOM_ASSERT(!IsClosing() && "nothing is called after Close");
        resetOnClose_ = true;
    }

private:
    struct Call {
        NetAddress from;
        NetAddress to;
        bool unanswered;
    };

    Lock EnterConnected() {
        Lock lock = fake_.Enter();
        TICKROOM_ASSERT(!IsClosing() && "nothing is called after Close");
        TICKROOM_ASSERT(!call_ && "the connect completes first");
        return lock;
    }

    void Begin() {
        Began();
        Notify();
    }

    void CancelPending() override {
        const Lock lock = fake_.Enter();
        Notify();
    }

    std::size_t Advance(Lock& lock) override {
        if (call_) return AdvanceConnect(lock);
        if (fake_.Draw(wire_.options.failureChance)) FakeWire::Reset(end_);
        // The order of a send's and a receive's completions is not promised.
        const bool sendFirst = fake_.Draw(0.5);
        const std::size_t first = sendFirst ? AdvanceSend(lock) : AdvanceReceive(lock);
        return first + (sendFirst ? AdvanceReceive(lock) : AdvanceSend(lock));
    }

    std::size_t AdvanceConnect(Lock& lock) {
        if (call_->unanswered && !IsClosing()) return 0;
        const Call call = *std::exchange(call_, std::nullopt);
        if (!Ended()) return 1;

        std::error_code error;
        if (fake_.Draw(wire_.options.failureChance)) {
            error = FakeError(std::errc::network_unreachable);
        } else if (!wire_.Link(end_, call.from, call.to)) {
            error = FakeError(std::errc::connection_refused);
        }
        Deliver(lock, [&] { Events().OnConnectCompleted(error); });
        return 1;
    }

    std::size_t AdvanceSend(Lock& lock) {
        if (lent_.empty()) return 0;
        std::size_t sent = 0;
        if (!IsClosing() && !end_.other) FakeWire::Reset(end_);
        if (!IsClosing() && !end_.wasReset) {
            sent = std::min(copyOfLent_.size(), wire_.options.bufferBytes - end_.other->unread.size());
            if (sent == 0) return 0;
            end_.other->unread.append(copyOfLent_, 0, sent);
            detail::Notify(end_.other->handle);
        }
        ReturnLent();
        const std::error_code error = ResetError();
        if (Ended()) Deliver(lock, [&] { Events().OnSendCompleted(sent, error); });
        return 1;
    }

    // Reading the bytes again also shows a sanitizer any that were freed.
    void ReturnLent() {
        std::string_view expected = copyOfLent_;
        for (const ConstBytes buffer : lent_) {
            TICKROOM_ASSERT(expected.starts_with(AsText(buffer)) && "bytes stay valid until their send completes");
            expected.remove_prefix(buffer.size());
        }
        lent_.clear();
        copyOfLent_.clear();
    }

    std::size_t AdvanceReceive(Lock& lock) {
        if (!receiving_ || (isDeaf_ && !IsClosing())) return 0;
        if (!IsClosing() && !end_.unread.empty()) {
            // A block of its own, so that an owner that keeps the bytes reads freed memory.
            const std::size_t size =
                fake_.Cut(std::min(end_.unread.size(), kMaxReadBytes), wire_.options.splitReadChance);
            const std::vector<char> bytes(end_.unread.data(), end_.unread.data() + size);
            end_.unread.erase(0, size);
            if (!end_.unread.empty() || end_.peerFinished) Notify();
            if (end_.other) detail::Notify(end_.other->handle);
            Deliver(lock, [&] { Events().OnReceived(std::as_bytes(std::span(bytes))); });
            return 1;
        }
        if (!IsClosing() && !end_.wasReset && !end_.peerFinished) return 0;
        receiving_ = false;
        const std::error_code error = ResetError();
        if (Ended()) Deliver(lock, [&] { Events().OnReceiveEnded(error); });
        return 1;
    }

    std::error_code ResetError() const {
        return end_.wasReset ? FakeError(std::errc::connection_reset) : std::error_code();
    }

    FakeEnd& end_;
    std::optional<Call> call_;
    std::vector<ConstBytes> lent_;  // empty unless a send is pending
    std::string copyOfLent_;
    bool receiveStarted_ = false;
    bool receiving_ = false;
    bool isDeaf_ = false;
    bool sendFinished_ = false;
    bool resetOnClose_ = false;
};

class FakeAcceptor final : public IoAcceptor, public FakeHandle {
public:
    FakeAcceptor(FakeCore& core, NativeSocket socket, std::shared_ptr<AcceptorEvents> owner)
        : IoAcceptor(core, std::move(owner)), FakeHandle(core, socket), port_(wire_.ports.at(socket)) {
        port_.handle = this;
    }
    ~FakeAcceptor() override {
        const Lock lock = fake_.Enter();
        Release();
    }

    void Start() override {
        const Lock lock = fake_.Enter();
        TICKROOM_ASSERT(!IsClosing() && "nothing is called after Close");
        TICKROOM_ASSERT(!accepting_ && "only an acceptor that rests is started");
        accepting_ = true;
        Began();
        Notify();
    }

private:
    void CancelPending() override {
        const Lock lock = fake_.Enter();
        Notify();
    }

    std::size_t Advance(Lock& lock) override {
        if (!accepting_ || (port_.backlog.empty() && !IsClosing())) return 0;
        if (IsClosing() || wire_.outOfDescriptors) {
            accepting_ = false;
            const std::error_code error = FakeError(std::errc::too_many_files_open);
            if (Ended()) Deliver(lock, [&] { Events().OnAcceptFailed(error); });
            return 1;
        }

        const std::size_t count = fake_.Cut(port_.backlog.size(), wire_.options.splitReadChance);
        for (std::size_t done = 0; done < count && !IsClosing(); ++done) {
            const NativeSocket socket = port_.backlog.front();
            port_.backlog.pop_front();
            const NetAddress peer = wire_.ends.at(socket).peer;
            Deliver(lock, [&] { Events().OnAccepted(socket, peer); });
        }
        if (!port_.backlog.empty()) Notify();
        return count;
    }

    FakePort& port_;
    bool accepting_ = false;
};

}  // namespace

IoAcceptor& FakeCore::AdoptListener(NativeSocket socket, std::shared_ptr<AcceptorEvents> owner) {
    const Lock lock = Enter();
    return *new FakeAcceptor(*this, socket, std::move(owner));
}

IoSocket& FakeCore::Adopt(NativeSocket socket, std::shared_ptr<SocketEvents> owner) {
    const Lock lock = Enter();
    if (Draw(wire_->options.failureChance)) {
        wire_->Close(socket);
        throw std::system_error(FakeError(std::errc::not_enough_memory));
    }
    return *new FakeSocket(*this, socket, std::move(owner));
}

IoSocket& FakeCore::Connect(const NetAddress& address, std::shared_ptr<SocketEvents> owner) {
    const Lock lock = Enter();
    if (wire_->outOfDescriptors) throw std::system_error(FakeError(std::errc::too_many_files_open));
    auto* socket = new FakeSocket(*this, wire_->OpenEnd(), std::move(owner));
    socket->Connect(address);
    return *socket;
}

std::size_t FakeCore::Complete(Duration timeout) {
    Lock lock = Enter();
    if (timeout > Duration::zero()) changed_.wait_for(lock, timeout, [&] { return woken_ || !notified_.empty(); });
    woken_ = false;

    std::size_t completions = 0;
    for (std::size_t left = notified_.size(); left > 0; --left) {
        FakeHandle* handle = notified_.front();
        notified_.pop_front();
        completions += handle->Visit(lock);
        --wire_->notifiedHandles;
    }
    return completions;
}

std::unique_ptr<IoCore> CreateFakeCore(std::shared_ptr<FakeWire> wire) {
    return std::make_unique<FakeCore>(std::move(wire));
}

}  // namespace tickroom::detail
