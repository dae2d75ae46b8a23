// Datagrams on IOCP. Many receives are posted at once, so one call to the port collects a batch. Sends do not wait and
// have no completion, which lets any thread make them on its own handle to the socket.

#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "ServerCore/Io/DualStack.h"
#include "ServerCore/Io/IocpSockets.h"

namespace tickroom::iocp {
namespace {

constexpr std::size_t kServersReceives = 256;
constexpr std::size_t kClientsReceives = 4;
// SIO_UDP_CONNRESET and SIO_UDP_NETRESET, of which MinGW's headers lack the second.
constexpr std::array<DWORD, 2> kReportsOfIcmp = {0x9800'000C, 0x9800'000F};

// A message with room for its peer and for one local address.
struct Envelope {
    WSAMSG message{};
    WSABUF bytes{};
    NetAddress::Native peer;
    struct Control {
        WSACMSGHDR header;
        union {
            IN_PKTINFO v4;
            IN6_PKTINFO v6;
        };
        // A dual-stack socket may be told an IPv4 address in both forms.
        std::array<std::byte, 48> spare;
    } control{};

    void Describe(ConstBytes contents) {
        bytes = {static_cast<ULONG>(contents.size()), const_cast<char*>(AsText(contents).data())};
        message = {.name = reinterpret_cast<sockaddr*>(peer.storage.data()),
                   .namelen = sizeof peer.storage,
                   .lpBuffers = &bytes,
                   .dwBufferCount = 1};
    }

    void ExpectLocalAddress() { message.Control = {sizeof control, reinterpret_cast<char*>(&control)}; }

    NetAddress LocalAddress() const {
        if (message.Control.len < sizeof(WSACMSGHDR) + sizeof(IN_PKTINFO)) return {};
        if (control.header.cmsg_level == IPPROTO_IP) {
            const sockaddr_in local{.sin_family = AF_INET, .sin_addr = control.v4.ipi_addr};
            return NetAddress::FromNative(&local);
        }
        const sockaddr_in6 local{.sin6_family = AF_INET6, .sin6_addr = control.v6.ipi6_addr};
        return NetAddress::FromNative(&local);
    }

    // An IPv4 address goes in its own form, also on a dual-stack socket.
    void SetLocalAddress(const NetAddress& local) {
        const NetAddress::Native native = local.ToNative();
        control = {};
        if (local.IsIpv6()) {
            control.header = {sizeof(WSACMSGHDR) + sizeof(IN6_PKTINFO), IPPROTO_IPV6, IPV6_PKTINFO};
            std::memcpy(&control.v6.ipi6_addr, &native.storage[offsetof(sockaddr_in6, sin6_addr)], sizeof(in6_addr));
        } else {
            control.header = {sizeof(WSACMSGHDR) + sizeof(IN_PKTINFO), IPPROTO_IP, IP_PKTINFO};
            std::memcpy(&control.v4.ipi_addr, &native.storage[offsetof(sockaddr_in, sin_addr)], sizeof(in_addr));
        }
        constexpr std::size_t kAlignment = alignof(WSACMSGHDR);
        message.Control = {static_cast<ULONG>((control.header.cmsg_len + kAlignment - 1) / kAlignment * kAlignment),
                           reinterpret_cast<char*>(&control)};
    }
};

class IocpDatagramSocket final : public IoDatagramSocket {
public:
    struct Opened {
        UniqueSocket socket;
        LPFN_WSARECVMSG receiveMessage;
    };

    IocpDatagramSocket(IoCore& core, HANDLE port, const BoundDatagramSocket& bound, Opened opened,
                       std::shared_ptr<DatagramEvents> owner)
        : IoDatagramSocket(core, std::move(owner)), port_(port), bound_(bound), opened_(std::move(opened)) {
        if (bound.receives) receives_.resize(bound.use == DatagramUse::Server ? kServersReceives : kClientsReceives);
        for (Receive& receive : receives_) Post(receive);
    }

    // A send would block if the buffer is full and, under Wine, while another thread sends on the same socket. Windows
    // has no completion that says when that has passed, so the rest is tried again in the loop's next turn.
    std::size_t Send(std::span<const Datagram> batch) override {
        for (std::size_t index = 0; index < batch.size(); ++index) {
            if (TrySend(batch[index])) continue;
            Began();
            if (!PostQueuedCompletionStatus(port_, 0, 0, retry_.Prepare<&IocpDatagramSocket::OnRetry>(this)))
                ThrowLastError();
            return index;
        }
        return batch.size();
    }

private:
    struct Receive : IocpEvent {
        Envelope envelope;
        std::array<std::byte, kMaxDatagramBytes> bytes{};
    };

    // False if it would block. After any other failure the datagram counts as lost.
    bool TrySend(const Datagram& datagram) {
        Envelope envelope{.peer = ToNativeFor(bound_.address.IsIpv6(), datagram.peer)};
        envelope.Describe(datagram.bytes);
        envelope.message.namelen = envelope.peer.sizeBytes;
        if (datagram.local != NetAddress()) envelope.SetLocalAddress(datagram.local);
        DWORD sent = 0;
        return WSASendMsg(opened_.socket.Get(), &envelope.message, 0, &sent, nullptr, nullptr) == 0 ||
               WSAGetLastError() != WSAEWOULDBLOCK;
    }

    void OnRetry(IocpEvent& /*event*/, DWORD /*sizeBytes*/) {
        if (Ended()) Events().OnWritable();
    }

    void Post(Receive& receive) {
        receive.envelope.Describe(receive.bytes);
        if (bound_.NeedsLocalAddresses()) receive.envelope.ExpectLocalAddress();
        Began();
        const int result = opened_.receiveMessage(opened_.socket.Get(), &receive.envelope.message, nullptr,
                                                  receive.Prepare<&IocpDatagramSocket::OnReceive>(this), nullptr);
        // A waiting datagram that is too long fails the call at once, and unlike other failures it queues a completion.
        NoteStarted(port_, receive, result == 0 || WSAGetLastError() == WSAEMSGSIZE);
    }

    void CancelPending() override { CancelIoEx(opened_.socket.Handle(), nullptr); }

    // A datagram that is too long ends with an error, as does nothing else that should stop the socket.
    void OnReceive(IocpEvent& event, DWORD sizeBytes) {
        if (!Ended()) return;
        auto& receive = static_cast<Receive&>(event);
        if (receive.Result(opened_.socket) == 0) {
            const Datagram datagram{NetAddress::FromNative(receive.envelope.peer.storage.data()),
                                    receive.envelope.LocalAddress(), ConstBytes(receive.bytes).first(sizeBytes)};
            Events().OnDatagrams({&datagram, 1});
        }
        if (!IsClosing()) Post(receive);
    }

    HANDLE port_;
    const BoundDatagramSocket bound_;
    const Opened opened_;
    std::vector<Receive> receives_;
    IocpEvent retry_;
};

UniqueSocket Duplicate(const UniqueSocket& socket) {
    WSAPROTOCOL_INFOW description{};
    if (WSADuplicateSocketW(socket.Get(), GetCurrentProcessId(), &description) != 0) ThrowLastError();
    const SOCKET copy = WSASocketW(FROM_PROTOCOL_INFO, FROM_PROTOCOL_INFO, FROM_PROTOCOL_INFO, &description, 0,
                                   WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
    if (copy == INVALID_SOCKET) ThrowLastError();
    return UniqueSocket(static_cast<NativeSocket>(copy));
}

}  // namespace

std::vector<BoundDatagramSocket> BindDatagrams(const NetAddress& address, DatagramUse use, std::size_t count) {
    const NetAddress::Native native = address.ToNative();
    std::vector<UniqueSocket> handles;
    handles.reserve(count);
    const UniqueSocket& socket = handles.emplace_back(UniqueSocket::Open(native.family, SOCK_DGRAM));
    socket.SetOption(SOL_SOCKET, SO_EXCLUSIVEADDRUSE, BOOL{TRUE});
    if (address.IsIpv6()) socket.SetOption(IPPROTO_IPV6, IPV6_V6ONLY, DWORD{0});
    if (BoundDatagramSocket{.address = address, .use = use}.NeedsLocalAddresses()) {
        socket.SetOption(IPPROTO_IP, IP_PKTINFO, DWORD{1});
        if (address.IsIpv6()) socket.SetOption(IPPROTO_IPV6, IPV6_PKTINFO, DWORD{1});
    }
    if (use == DatagramUse::Server) {
        socket.SetOption(SOL_SOCKET, SO_RCVBUF, kServerDatagramBufferBytes);
        socket.SetOption(SOL_SOCKET, SO_SNDBUF, kServerDatagramBufferBytes);
    }
    // Otherwise a datagram to a client that has gone would fail the next receive, which is for everyone.
    for (const DWORD report : kReportsOfIcmp) {
        BOOL isWanted = FALSE;
        DWORD unused = 0;
        WSAIoctl(socket.Get(), report, &isWanted, sizeof isWanted, nullptr, 0, &unused, nullptr, nullptr);
    }
    socket.Bind(native);
    const NetAddress bound = socket.LocalAddress();
    while (handles.size() < count) handles.push_back(Duplicate(socket));

    std::vector<BoundDatagramSocket> sockets;
    sockets.reserve(count);
    for (UniqueSocket& handle : handles) {
        u_long neverWaits = 1;
        ioctlsocket(handle.Get(), static_cast<long>(FIONBIO), &neverWaits);
        sockets.push_back({handle.Release(), bound, use, sockets.empty()});
    }
    return sockets;
}

IoDatagramSocket& AdoptDatagrams(IoCore& core, HANDLE port, const BoundDatagramSocket& bound,
                                 std::shared_ptr<DatagramEvents> owner) {
    UniqueSocket socket(bound.socket);
    if (bound.receives && !CreateIoCompletionPort(socket.Handle(), port, 0, 0)) ThrowLastError();
    const auto receiveMessage = socket.Extension<LPFN_WSARECVMSG>(WSAID_WSARECVMSG);
    return *new IocpDatagramSocket(core, port, bound, {std::move(socket), receiveMessage}, std::move(owner));
}

}  // namespace tickroom::iocp
