#include "ServerCore/Io/IocpCore.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "ServerCore/Base/Windows/StartWinsock.h"
#include "ServerCore/Io/IocpSockets.h"
#include "ServerCore/Io/ReadBuffer.h"

namespace tickroom {
namespace {

using namespace iocp;

// Enough that a burst of connections finds a socket waiting while the thread is busy.
constexpr std::size_t kPostedAccepts = 32;
// SOMAXCONN_HINT(65535), which MinGW's headers lack. Plain SOMAXCONN lets only a few hundred peers wait.
constexpr int kBacklog = -65'535;
constexpr ULONG kMaxCompletionsPerPoll = 512;

class IocpCore final : public IoCore {
public:
    IocpCore() : port_(CreateIoCompletionPort(INVALID_HANDLE_VALUE, nullptr, 0, 1)) {
        if (!port_) ThrowLastError();
    }
    ~IocpCore() override { CloseHandle(port_); }

    std::string_view Name() const override { return "iocp"; }
    void Wake() override { PostQueuedCompletionStatus(port_, 0, 0, nullptr); }
    void Discard(NativeSocket socket) override { closesocket(static_cast<SOCKET>(socket)); }

    ListeningSocket Listen(const NetAddress& address) override {
        const NetAddress::Native native = address.ToNative();
        UniqueSocket socket = UniqueSocket::Open(native.family);
        // On Windows SO_REUSEADDR would let another process take the port from under us.
        socket.SetOption(SOL_SOCKET, SO_EXCLUSIVEADDRUSE, BOOL{TRUE});
        if (address.IsIpv6()) socket.SetOption(IPPROTO_IPV6, IPV6_V6ONLY, DWORD{0});
        socket.Bind(native);
        if (listen(socket.Get(), kBacklog) != 0) ThrowLastError();
        const NetAddress bound = socket.LocalAddress();
        return {socket.Release(), bound};
    }

    IoAcceptor& AdoptListener(NativeSocket native, std::shared_ptr<AcceptorEvents> owner) override;
    IoSocket& Adopt(NativeSocket native, std::shared_ptr<SocketEvents> owner) override;
    IoSocket& Connect(const NetAddress& address, std::shared_ptr<SocketEvents> owner) override;

    std::vector<BoundDatagramSocket> BindDatagrams(const NetAddress& address, DatagramUse use,
                                                   std::size_t count) override {
        return iocp::BindDatagrams(address, use, count);
    }
    IoDatagramSocket& AdoptDatagrams(const BoundDatagramSocket& bound, std::shared_ptr<DatagramEvents> owner) override {
        return iocp::AdoptDatagrams(*this, port_, bound, std::move(owner));
    }

    void Started(IocpEvent& event, bool succeeded) { NoteStarted(port_, event, succeeded); }

private:
    UniqueSocket Associate(UniqueSocket socket) {
        if (!CreateIoCompletionPort(socket.Handle(), port_, 0, 0)) ThrowLastError();
        return socket;
    }

    std::size_t Complete(Duration timeout) override {
        const auto wait = static_cast<DWORD>(std::chrono::ceil<std::chrono::milliseconds>(timeout).count());
        ULONG count = 0;
        if (!GetQueuedCompletionStatusEx(port_, batch_.data(), kMaxCompletionsPerPoll, &count, wait, FALSE)) {
            if (GetLastError() == WAIT_TIMEOUT) return 0;
            ThrowLastError();
        }
        for (const OVERLAPPED_ENTRY& entry : std::span(batch_).first(count)) {
            if (auto* event = static_cast<IocpEvent*>(entry.lpOverlapped)) {
                event->complete(event->target, *event, entry.dwNumberOfBytesTransferred);
            }
        }
        return count;
    }

    HANDLE port_;
    std::array<OVERLAPPED_ENTRY, kMaxCompletionsPerPoll> batch_{};
};

class IocpSocket final : public IoSocket {
public:
    IocpSocket(IocpCore& core, UniqueSocket socket, std::shared_ptr<SocketEvents> owner)
        : IoSocket(core, std::move(owner)), core_(core), socket_(std::move(socket)) {
        socket_.SetOption(IPPROTO_TCP, TCP_NODELAY, BOOL{TRUE});
        socket_.SetOption(SOL_SOCKET, SO_SNDBUF, kSocketSendBufferBytes);
    }

    void Connect(LPFN_CONNECTEX connectEx, const NetAddress::Native& address) {
        Began();
        core_.Started(send_, connectEx(socket_.Get(), reinterpret_cast<const sockaddr*>(address.storage.data()),
                                       address.sizeBytes, nullptr, 0, nullptr,
                                       send_.Prepare<&IocpSocket::OnConnect>(this)) == TRUE);
    }

    void StartReceiving() override {
        WSABUF space = Describe(buffer_.Space());
        DWORD flags = 0;
        Began();
        core_.Started(receive_, WSARecv(socket_.Get(), &space, 1, nullptr, &flags,
                                        receive_.Prepare<&IocpSocket::OnReceive>(this), nullptr) == 0);
    }

    void StopReceiving() override { isDeaf_ = true; }

    void Send(std::span<const ConstBytes> buffers) override {
        gathered_.clear();
        for (const ConstBytes buffer : buffers) gathered_.push_back(Describe(buffer));
        Began();
        core_.Started(send_, WSASend(socket_.Get(), gathered_.data(), static_cast<DWORD>(gathered_.size()), nullptr, 0,
                                     send_.Prepare<&IocpSocket::OnSend>(this), nullptr) == 0);
    }

    void FinishSending() override { shutdown(socket_.Get(), SD_SEND); }
    void ResetOnClose() override { socket_.SetOption(SOL_SOCKET, SO_LINGER, linger{.l_onoff = 1, .l_linger = 0}); }

    // Windows sends ten probes. Half of the patience passes before the first, and half among them.
    void ProbePeer(Duration patience) override {
        const auto halfMs = static_cast<ULONG>(ToMilliseconds(patience) / 2);
        tcp_keepalive probing{.onoff = 1, .keepalivetime = halfMs, .keepaliveinterval = halfMs / 10};
        DWORD unused = 0;
        WSAIoctl(socket_.Get(), SIO_KEEPALIVE_VALS, &probing, sizeof probing, nullptr, 0, &unused, nullptr, nullptr);
        constexpr int kRetransmitSecondsOption = 5;  // TCP_MAXRT, which MinGW 10's headers lack.
        socket_.SetOption(IPPROTO_TCP, kRetransmitSecondsOption, std::max<DWORD>(halfMs / 500, 1));
    }

private:
    static WSABUF Describe(ConstBytes bytes) {
        return {static_cast<ULONG>(bytes.size()), const_cast<char*>(AsText(bytes).data())};
    }

    void CancelPending() override { CancelIoEx(socket_.Handle(), nullptr); }

    void OnConnect(IocpEvent& event, DWORD /*sizeBytes*/) {
        if (!Ended()) return;
        const DWORD error = event.Result(socket_);
        // Without this, shutdown does not work on a socket that ConnectEx connected.
        if (error == 0) setsockopt(socket_.Get(), SOL_SOCKET, SO_UPDATE_CONNECT_CONTEXT, nullptr, 0);
        Events().OnConnectCompleted(ToError(error));
    }

    void OnReceive(IocpEvent& event, DWORD sizeBytes) {
        if (!Ended()) return;
        if (const DWORD error = event.Result(socket_); error != 0 || sizeBytes == 0) {
            Events().OnReceiveEnded(ToError(error));
            return;
        }
        Events().OnReceived(buffer_.First(sizeBytes));
        if (IsClosing() || isDeaf_) return;
        buffer_.FitTo(sizeBytes);
        StartReceiving();
    }

    void OnSend(IocpEvent& event, DWORD sizeBytes) {
        if (Ended()) Events().OnSendCompleted(sizeBytes, ToError(event.Result(socket_)));
    }

    IocpCore& core_;
    UniqueSocket socket_;
    IocpEvent receive_{};
    IocpEvent send_{};  // serves the connect too, which comes before any send
    ReadBuffer buffer_;
    bool isDeaf_ = false;
    std::vector<WSABUF> gathered_;
};

class IocpAcceptor final : public IoAcceptor {
public:
    struct Listening {
        int family;
        LPFN_ACCEPTEX acceptEx;
        LPFN_GETACCEPTEXSOCKADDRS getAddresses;
        UniqueSocket socket;
    };

    IocpAcceptor(IocpCore& core, Listening listening, std::shared_ptr<AcceptorEvents> owner)
        : IoAcceptor(core, std::move(owner)), core_(core), listening_(std::move(listening)) {}

    void Start() override {
        resting_ = false;
        for (Accept& accept : accepts_) {
            if (!accept.posted) Post(accept);
        }
    }

private:
    // AcceptEx wants 16 bytes more than an address, for each end.
    static constexpr DWORD kAddressBytes = sizeof(sockaddr_in6) + 16;

    struct Accept : IocpEvent {
        bool posted = false;
        UniqueSocket socket;
        alignas(8) std::array<char, std::size_t{2} * kAddressBytes> addresses{};
    };

    void Post(Accept& accept) {
        OVERLAPPED* overlapped = accept.Prepare<&IocpAcceptor::OnAccept>(this);
        accept.posted = true;
        Began();
        try {
            accept.socket = UniqueSocket::Open(listening_.family);
        } catch (const std::system_error& error) {
            SetLastError(error.code().value());
            core_.Started(accept, false);
            return;
        }
        // With a receive length of 0, a peer that connects and says nothing does not hold the slot.
        DWORD received = 0;
        core_.Started(accept, listening_.acceptEx(listening_.socket.Get(), accept.socket.Get(), accept.addresses.data(),
                                                  0, kAddressBytes, kAddressBytes, &received, overlapped) == TRUE);
    }

    void CancelPending() override { CancelIoEx(listening_.socket.Handle(), nullptr); }

    void OnAccept(IocpEvent& event, DWORD /*sizeBytes*/) {
        auto& accept = static_cast<Accept&>(event);
        accept.posted = false;
        UniqueSocket accepted = std::move(accept.socket);
        if (!Ended()) return;

        const DWORD error = accept.Result(listening_.socket);
        if (error == 0) {
            // Until this the socket lacks the listener's state, and shutdown fails on it.
            if (accepted.SetOption(SOL_SOCKET, SO_UPDATE_ACCEPT_CONTEXT, listening_.socket.Get())) {
                Events().OnAccepted(accepted.Release(), PeerOf(accept));
            }
        } else if (!PeerGaveUp(error) && !std::exchange(resting_, true)) {
            Events().OnAcceptFailed(ToError(error));
        }
        if (!resting_ && !IsClosing() && !accept.posted) Post(accept);
    }

    // Wine says WSAENOTCONN for a peer that reset while it waited in the backlog.
    static bool PeerGaveUp(DWORD error) {
        return error == WSAECONNRESET || error == WSAENOTCONN || error == WSAECONNABORTED ||
               error == ERROR_NETNAME_DELETED;
    }

    NetAddress PeerOf(Accept& accept) const {
        sockaddr* local = nullptr;
        sockaddr* peer = nullptr;
        int localSize = 0;
        int peerSize = 0;
        listening_.getAddresses(accept.addresses.data(), 0, kAddressBytes, kAddressBytes, &local, &localSize, &peer,
                                &peerSize);
        return NetAddress::FromNative(peer);
    }

    IocpCore& core_;
    Listening listening_;
    std::array<Accept, kPostedAccepts> accepts_{};
    bool resting_ = false;
};

IoAcceptor& IocpCore::AdoptListener(NativeSocket native, std::shared_ptr<AcceptorEvents> owner) {
    UniqueSocket socket = Associate(UniqueSocket(native));
    IocpAcceptor::Listening listening{
        socket.LocalAddress().ToNative().family, socket.Extension<LPFN_ACCEPTEX>(WSAID_ACCEPTEX),
        socket.Extension<LPFN_GETACCEPTEXSOCKADDRS>(WSAID_GETACCEPTEXSOCKADDRS), std::move(socket)};
    return *new IocpAcceptor(*this, std::move(listening), std::move(owner));
}

IoSocket& IocpCore::Adopt(NativeSocket native, std::shared_ptr<SocketEvents> owner) {
    return *new IocpSocket(*this, Associate(UniqueSocket(native)), std::move(owner));
}

IoSocket& IocpCore::Connect(const NetAddress& address, std::shared_ptr<SocketEvents> owner) {
    const NetAddress::Native peer = address.ToNative();
    UniqueSocket native = Associate(UniqueSocket::Open(peer.family));

    // ConnectEx needs a bound socket. All zeros after the family mean any address and any port.
    NetAddress::Native any{.sizeBytes = peer.sizeBytes, .family = peer.family};
    std::copy_n(peer.storage.begin(), sizeof(ADDRESS_FAMILY), any.storage.begin());
    native.Bind(any);

    const auto connectEx = native.Extension<LPFN_CONNECTEX>(WSAID_CONNECTEX);
    auto* socket = new IocpSocket(*this, std::move(native), std::move(owner));
    socket->Connect(connectEx, peer);
    return *socket;
}

}  // namespace

std::unique_ptr<IoCore> CreateIocpCore() {
    if (const int error = detail::StartWinsock()) throw std::system_error(ToError(error));
    return std::make_unique<IocpCore>();
}

}  // namespace tickroom
