#include "ServerCore/Io/UringCore.h"

#include <liburing.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "ServerCore/Base/Error.h"
#include "ServerCore/Io/PosixCore.h"

namespace tickroom {
namespace {

constexpr unsigned kSubmissionEntries = 2048;
constexpr unsigned kCompletionEntries = 8192;
// All sockets receive into these, so an idle one holds no buffer.
constexpr unsigned kSharedBuffers = 1024;
constexpr unsigned kSharedBufferBytes = 2048;
constexpr int kBufferGroup = 0;

std::error_code ToError(int result) {
    return result < 0 ? std::error_code(-result, std::system_category()) : std::error_code();
}

void Require(int result, const char* what) {
    if (result < 0) throw std::system_error(ToError(result), what);
}

// A multishot operation goes on for as long as its completions carry this flag.
bool IsLast(const io_uring_cqe& completion) {
    return (completion.flags & IORING_CQE_F_MORE) == 0;
}

// What a submission's user_data points to.
struct Operation {
    void* target;
    void (*complete)(void* target, const io_uring_cqe& completion);

    template <auto Handler, class Target>
    static Operation For(Target* target) {
        return {target, [](void* self, const io_uring_cqe& done) { (static_cast<Target*>(self)->*Handler)(done); }};
    }
};

void PrefetchReceive(const io_uring_cqe& completion);

class Ring {
public:
    Ring() {
        // DEFER_TASKRUN leaves the kernel's share of the work until we ask for completions, so traffic neither
        // interrupts nor wakes the thread. It needs a single issuer, which is whoever enables the ring.
        io_uring_params params{};
        params.flags = IORING_SETUP_SINGLE_ISSUER | IORING_SETUP_DEFER_TASKRUN | IORING_SETUP_R_DISABLED |
                       IORING_SETUP_SUBMIT_ALL | IORING_SETUP_CQSIZE;
        params.cq_entries = kCompletionEntries;
        Require(io_uring_queue_init_params(kSubmissionEntries, &ring_, &params),
                "io_uring needs Linux 6.1, and Docker's default profile forbids it");
    }
    ~Ring() { io_uring_queue_exit(&ring_); }
    Ring(const Ring&) = delete;
    Ring& operator=(const Ring&) = delete;

    io_uring& Native() { return ring_; }

    // Calls prepare(io_uring_sqe*). The kernel sees it at the next Complete, with everything else since the last.
    template <class Prepare>
    void Queue(Operation* operation, Prepare prepare) {
        io_uring_sqe* entry = io_uring_get_sqe(&ring_);
        for (; !entry; entry = io_uring_get_sqe(&ring_)) {
            Enable();
            Check(io_uring_submit(&ring_));
        }
        prepare(entry);
        io_uring_sqe_set_data(entry, operation);
    }

    // Submissions run in order, so this cannot hit a later operation that reuses the address.
    void Cancel(Operation& operation) {
        Queue(nullptr, [&](io_uring_sqe* entry) { io_uring_prep_cancel(entry, &operation, 0); });
    }

    std::size_t Complete(Duration timeout) {
        Enable();
        io_uring_cqe* next = nullptr;
        if (timeout == Duration::zero()) {
            Check(io_uring_submit_and_get_events(&ring_));
        } else {
            const auto seconds = std::chrono::floor<std::chrono::seconds>(timeout);
            __kernel_timespec wait{seconds.count(), std::chrono::nanoseconds(timeout - seconds).count()};
            Check(io_uring_submit_and_wait_timeout(&ring_, &next, 1, &wait, nullptr));
        }
        CollectTheRest();

        unsigned head = 0;
        io_uring_for_each_cqe(&ring_, head, next) {
            if (next->flags & IORING_CQE_F_BUFFER) PrefetchReceive(*next);
        }
        const unsigned ready = io_uring_cq_ready(&ring_);
        for (unsigned done = 0; done < ready && io_uring_peek_cqe(&ring_, &next) == 0; ++done) {
            const io_uring_cqe completion{next->user_data, next->res, next->flags};
            io_uring_cqe_seen(&ring_, next);
            if (const auto* operation = static_cast<Operation*>(io_uring_cqe_get_data(&completion))) {
                operation->complete(operation->target, completion);
            }
        }
        return ready;
    }

private:
    // Newer kernels do only 20 pieces of deferred work in one call. Stopping there would make a crowd look like a
    // trickle, which the loop answers with a pause. A call that adds few completions has found the end.
    void CollectTheRest() {
        constexpr unsigned kFew = 10;
        unsigned before = 0;
        for (unsigned ready = io_uring_cq_ready(&ring_); ready - before >= kFew && ready < kSubmissionEntries;
             ready = io_uring_cq_ready(&ring_)) {
            before = ready;
            Check(io_uring_get_events(&ring_));
        }
    }

    void Enable() {
        if (enabled_) return;
        // liburing 2.3 declares io_uring_enable_rings but does not export it.
        const long result = syscall(__NR_io_uring_register, ring_.ring_fd, IORING_REGISTER_ENABLE_RINGS, nullptr, 0);
        Require(result < 0 ? -errno : 0, "enabling the ring");
        enabled_ = true;
    }

    // A timeout, a signal or a moment's shortage leaves the submissions queued for the next call.
    static void Check(int result) {
        if (result != -ETIME && result != -EINTR && result != -EAGAIN && result != -EBUSY) Require(result, "io_uring");
    }

    io_uring ring_{};
    bool enabled_ = false;
};

class SharedBuffers {
public:
    void Register(Ring& ring) {
        io_uring_buf_reg registration{};
        registration.ring_addr = reinterpret_cast<std::uintptr_t>(memory_->entries.data());
        registration.ring_entries = kSharedBuffers;
        registration.bgid = kBufferGroup;
        Require(io_uring_register_buf_ring(&ring.Native(), &registration, 0), "registering receive buffers");
        for (unsigned id = 0; id < kSharedBuffers; ++id) GiveBack(id);
    }

    ConstBytes Bytes(unsigned id, int size) const { return ConstBytes(memory_->buffers[id]).first(size); }

    // Written by hand: in C++ some versions of the kernel's header put io_uring_buf_ring::bufs at the wrong offset.
    // The ring's tail lies over the reserved field of the first entry.
    void GiveBack(unsigned id) {
        io_uring_buf& entry = memory_->entries[tail_ % kSharedBuffers];
        entry.addr = reinterpret_cast<std::uintptr_t>(memory_->buffers[id].data());
        entry.len = kSharedBufferBytes;
        entry.bid = static_cast<std::uint16_t>(id);
        io_uring_smp_store_release(&memory_->entries[0].resv, ++tail_);
    }

private:
    // The kernel wants the entries on a page boundary, and pages are at most this large.
    struct alignas(65'536) Memory {
        std::array<io_uring_buf, kSharedBuffers> entries{};
        std::array<std::array<std::byte, kSharedBufferBytes>, kSharedBuffers> buffers;
    };

    std::unique_ptr<Memory> memory_ = std::make_unique<Memory>();
    std::uint16_t tail_ = 0;
};

class UringCore final : public PosixCore {
public:
    UringCore() {
        buffers_.Register(ring_);
        wakeDescriptor_ = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
        Require(wakeDescriptor_ < 0 ? -errno : 0, "eventfd");
        WatchWakes();
    }
    ~UringCore() override { close(wakeDescriptor_); }

    std::string_view Name() const override { return "uring"; }
    void Wake() override { eventfd_write(wakeDescriptor_, 1); }

    IoAcceptor& AdoptListener(NativeSocket socket, std::shared_ptr<AcceptorEvents> owner) override;
    IoSocket& Adopt(NativeSocket socket, std::shared_ptr<SocketEvents> owner) override;
    IoSocket& Connect(const NetAddress& address, std::shared_ptr<SocketEvents> owner) override;
    IoDatagramSocket& AdoptDatagrams(const BoundDatagramSocket& bound, std::shared_ptr<DatagramEvents> owner) override;

    Ring& GetRing() { return ring_; }
    SharedBuffers& Buffers() { return buffers_; }

private:
    std::size_t Complete(Duration timeout) override { return ring_.Complete(timeout); }

    // A multishot poll reports every write, so the counter is never read; at 64 bits it cannot fill up.
    void WatchWakes() {
        ring_.Queue(&wake_, [&](io_uring_sqe* entry) { io_uring_prep_poll_multishot(entry, wakeDescriptor_, POLLIN); });
    }
    void OnWake(const io_uring_cqe& completion) {
        if (IsLast(completion)) WatchWakes();
    }

    SharedBuffers buffers_;  // outlives the ring that it is registered with
    Ring ring_;
    int wakeDescriptor_ = -1;
    Operation wake_ = Operation::For<&UringCore::OnWake>(this);
};

class UringSocket final : public IoSocket {
public:
    UringSocket(UringCore& core, NativeSocket socket, std::shared_ptr<SocketEvents> owner)
        : IoSocket(core, std::move(owner)), core_(core), descriptor_(posix::Descriptor(socket)) {
        posix::TuneConnection(descriptor_);
    }
    ~UringSocket() override { close(descriptor_); }

    void Connect(const NetAddress& address) {
        peer_ = address.ToNative();
        Start(connect_, [&](io_uring_sqe* entry) {
            io_uring_prep_connect(entry, descriptor_, reinterpret_cast<sockaddr*>(peer_.storage.data()),
                                  peer_.sizeBytes);
        });
    }

    void StartReceiving() override {
        Receive();
        Start(hangUp_, [&](io_uring_sqe* entry) { io_uring_prep_poll_add(entry, descriptor_, POLLHUP | POLLERR); });
    }

    void StopReceiving() override {
        isDeaf_ = true;
        core_.GetRing().Cancel(receive_);
    }

    void Send(std::span<const ConstBytes> buffers) override {
        if (buffers.size() == 1) {
            Start(send_, [&](io_uring_sqe* entry) {
                io_uring_prep_send(entry, descriptor_, buffers[0].data(), buffers[0].size(), MSG_NOSIGNAL);
            });
            return;
        }
        gathered_.clear();
        for (const ConstBytes buffer : buffers) {
            gathered_.push_back({const_cast<std::byte*>(buffer.data()), buffer.size()});
        }
        message_.msg_iov = gathered_.data();
        message_.msg_iovlen = gathered_.size();
        Start(send_, [&](io_uring_sqe* entry) { io_uring_prep_sendmsg(entry, descriptor_, &message_, MSG_NOSIGNAL); });
    }

    void FinishSending() override { shutdown(descriptor_, SHUT_WR); }
    void ResetOnClose() override { posix::ResetOnClose(descriptor_); }
    void ProbePeer(Duration patience) override { posix::ProbePeer(descriptor_, patience); }
    PeerSilence MeasureSilence() override { return posix::MeasureSilence(descriptor_); }
    void Prefetch() const { Events().Prefetch(); }

private:
    template <class Prepare>
    void Start(Operation& operation, Prepare prepare) {
        Began();
        core_.GetRing().Queue(&operation, prepare);
    }

    void Receive() {
        Start(receive_, [&](io_uring_sqe* entry) {
            if (hungUp_) {
                io_uring_prep_recv(entry, descriptor_, nullptr, kSharedBufferBytes, 0);
            } else {
                io_uring_prep_recv_multishot(entry, descriptor_, nullptr, 0, 0);
            }
            entry->flags |= IOSQE_BUFFER_SELECT;
            entry->buf_group = kBufferGroup;
        });
    }

    // Closing the descriptor would not do: a pending operation holds the socket open.
    void CancelPending() override {
        for (Operation* operation : {&connect_, &receive_, &hangUp_, &send_}) core_.GetRing().Cancel(*operation);
    }

    void OnConnect(const io_uring_cqe& completion) {
        if (Ended()) Events().OnConnectCompleted(ToError(completion.res));
    }

    void OnReceive(const io_uring_cqe& completion) {
        if (completion.flags & IORING_CQE_F_BUFFER) {
            const unsigned id = completion.flags >> IORING_CQE_BUFFER_SHIFT;
            if (completion.res > 0 && !IsClosing()) Events().OnReceived(core_.Buffers().Bytes(id, completion.res));
            core_.Buffers().GiveBack(id);
        }
        if (!IsLast(completion) || !Ended() || isDeaf_) return;
        // The shared buffers ran out or the completion queue overflowed, and both have room again by the next
        // submission; or OnHangUp has asked for plain receives.
        if (completion.res > 0 || completion.res == -ENOBUFS || completion.res == -ECANCELED) {
            Receive();
        } else {
            Events().OnReceiveEnded(ToError(completion.res));
        }
    }

    // A multishot receive that finds a reset behind much data reads the data, and then waits for good. So hang-ups are
    // watched for separately, and after one the rest is read with plain receives, which do reach the error.
    void OnHangUp(const io_uring_cqe& /*completion*/) {
        if (!Ended()) return;
        hungUp_ = true;
        core_.GetRing().Cancel(receive_);
    }

    void OnSend(const io_uring_cqe& completion) {
        if (Ended()) Events().OnSendCompleted(std::max(completion.res, 0), ToError(completion.res));
    }

    UringCore& core_;
    const int descriptor_;
    Operation receive_ = Operation::For<&UringSocket::OnReceive>(this);
    Operation hangUp_ = Operation::For<&UringSocket::OnHangUp>(this);
    Operation send_ = Operation::For<&UringSocket::OnSend>(this);
    Operation connect_ = Operation::For<&UringSocket::OnConnect>(this);
    std::vector<iovec> gathered_;
    msghdr message_{};
    NetAddress::Native peer_;
    bool hungUp_ = false;
    bool isDeaf_ = false;
};

void PrefetchReceive(const io_uring_cqe& completion) {
    static_cast<UringSocket*>(static_cast<Operation*>(io_uring_cqe_get_data(&completion))->target)->Prefetch();
}

class UringAcceptor final : public IoAcceptor {
public:
    UringAcceptor(UringCore& core, NativeSocket socket, std::shared_ptr<AcceptorEvents> owner)
        : IoAcceptor(core, std::move(owner)), ring_(core.GetRing()), descriptor_(posix::Descriptor(socket)) {}
    ~UringAcceptor() override { close(descriptor_); }

    void Start() override {
        Began();
        ring_.Queue(&accept_, [&](io_uring_sqe* entry) {
            io_uring_prep_multishot_accept(entry, descriptor_, nullptr, nullptr, SOCK_CLOEXEC);
        });
    }

private:
    void CancelPending() override { ring_.Cancel(accept_); }

    void OnAccept(const io_uring_cqe& completion) {
        if (const int accepted = completion.res; accepted >= 0) {
            // A multishot accept would write every peer's address to one place, so each is asked for here.
            const std::optional<NetAddress> peer = posix::PeerOf(accepted);
            if (peer && !IsClosing()) {
                Events().OnAccepted(NativeSocket{accepted}, *peer);
            } else {
                close(accepted);
            }
        }
        if (!IsLast(completion) || !Ended()) return;
        if (posix::IsOutOfResources(-completion.res)) {
            Events().OnAcceptFailed(ToError(completion.res));
        } else {
            Start();
        }
    }

    Ring& ring_;
    const int descriptor_;
    Operation accept_ = Operation::For<&UringAcceptor::OnAccept>(this);
};

class UringDatagramSocket final : public posix::DatagramSocket {
public:
    UringDatagramSocket(UringCore& core, const BoundDatagramSocket& bound, std::shared_ptr<DatagramEvents> owner)
        : DatagramSocket(core, bound, core.Batches(), std::move(owner)), ring_(core.GetRing()) {
        WaitToRead();
    }
    ~UringDatagramSocket() override { close(Descriptor()); }

private:
    void WaitFor(Operation& operation, unsigned readiness) {
        Began();
        ring_.Queue(&operation, [&](io_uring_sqe* entry) { io_uring_prep_poll_add(entry, Descriptor(), readiness); });
    }
    void WaitToRead() override { WaitFor(read_, POLLIN); }
    void WaitToWrite() override { WaitFor(write_, POLLOUT); }

    void CancelPending() override {
        ring_.Cancel(read_);
        ring_.Cancel(write_);
    }

    void OnRead(const io_uring_cqe& /*completion*/) {
        if (Ended()) OnReadable();
    }
    void OnWrite(const io_uring_cqe& /*completion*/) {
        if (Ended()) Events().OnWritable();
    }

    Ring& ring_;
    Operation read_ = Operation::For<&UringDatagramSocket::OnRead>(this);
    Operation write_ = Operation::For<&UringDatagramSocket::OnWrite>(this);
};

IoDatagramSocket& UringCore::AdoptDatagrams(const BoundDatagramSocket& bound, std::shared_ptr<DatagramEvents> owner) {
    return *new UringDatagramSocket(*this, bound, std::move(owner));
}

IoAcceptor& UringCore::AdoptListener(NativeSocket socket, std::shared_ptr<AcceptorEvents> owner) {
    return *new UringAcceptor(*this, socket, std::move(owner));
}

IoSocket& UringCore::Adopt(NativeSocket socket, std::shared_ptr<SocketEvents> owner) {
    return *new UringSocket(*this, socket, std::move(owner));
}

IoSocket& UringCore::Connect(const NetAddress& address, std::shared_ptr<SocketEvents> owner) {
    const NativeSocket native = posix::OpenSocket(address);
    auto* socket = new UringSocket(*this, native, std::move(owner));
    socket->Connect(address);
    return *socket;
}

}  // namespace

std::unique_ptr<IoCore> CreateUringCore() {
    return std::make_unique<UringCore>();
}

}  // namespace tickroom
