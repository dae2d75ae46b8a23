#ifdef __APPLE__
// Without it, macOS hides IPV6_RECVPKTINFO.
#define __APPLE_USE_RFC_3542
#endif

#include "ServerCore/Io/PosixDatagrams.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <system_error>
#include <utility>
#include <vector>

#include "ServerCore/Io/DualStack.h"

namespace tickroom::posix {
namespace {

constexpr std::size_t kBatch = 64;
// A flood must not keep the thread from its other sockets.
constexpr int kMaxBatchesAtOnce = 32;

#ifdef TICKROOM_URING
using Message = mmsghdr;

int ReceiveMessages(int descriptor, std::span<Message> messages) {
    return recvmmsg(descriptor, messages.data(), static_cast<unsigned>(messages.size()), 0, nullptr);
}

int SendMessages(int descriptor, std::span<Message> messages) {
    return sendmmsg(descriptor, messages.data(), static_cast<unsigned>(messages.size()), 0);
}
#else
// Plain POSIX has a call for each datagram. These stand in for Linux's recvmmsg and sendmmsg, and keep its names.
struct Message {
    msghdr msg_hdr;    // NOLINT(readability-identifier-naming)
    unsigned msg_len;  // NOLINT(readability-identifier-naming)
};

template <typename Call>
int CallForEach(Call call, int descriptor, std::span<Message> messages) {
    int done = 0;
    for (Message& message : messages) {
        const auto size = call(descriptor, &message.msg_hdr, 0);
        if (size < 0) return done > 0 ? done : -1;
        message.msg_len = static_cast<unsigned>(size);
        ++done;
    }
    return done;
}

int ReceiveMessages(int descriptor, std::span<Message> messages) {
    return CallForEach(recvmsg, descriptor, messages);
}

int SendMessages(int descriptor, std::span<Message> messages) {
    return CallForEach(sendmsg, descriptor, messages);
}
#endif

// What one message points to, apart from the bytes.
struct Envelope {
    NetAddress::Native peer;
    iovec bytes{};
    alignas(cmsghdr) std::array<std::byte, 64> control{};

    msghdr ToHeader() {
        msghdr header{};
        header.msg_name = peer.storage.data();
        header.msg_namelen = sizeof peer.storage;
        header.msg_iov = &bytes;
        header.msg_iovlen = 1;
        header.msg_control = control.data();
        header.msg_controllen = sizeof control;
        return header;
    }
};

template <typename Info>
Info ReadControl(cmsghdr* entry) {
    Info info{};
    std::memcpy(&info, CMSG_DATA(entry), sizeof info);
    return info;
}

template <typename Info>
void WriteControl(msghdr& header, int level, int type, const Info& info) {
    auto* entry = static_cast<cmsghdr*>(header.msg_control);
    entry->cmsg_level = level;
    entry->cmsg_type = type;
    entry->cmsg_len = CMSG_LEN(sizeof info);
    std::memcpy(CMSG_DATA(entry), &info, sizeof info);
    header.msg_controllen = CMSG_SPACE(sizeof info);
}

NetAddress LocalAddressOf(msghdr& header) {
    for (cmsghdr* entry = CMSG_FIRSTHDR(&header); entry; entry = CMSG_NXTHDR(&header, entry)) {
        if (entry->cmsg_level == IPPROTO_IP && entry->cmsg_type == IP_PKTINFO) {
            sockaddr_in local{};
            local.sin_family = AF_INET;
            local.sin_addr = ReadControl<in_pktinfo>(entry).ipi_addr;
            return NetAddress::FromNative(&local);
        }
        if (entry->cmsg_level == IPPROTO_IPV6 && entry->cmsg_type == IPV6_PKTINFO) {
            sockaddr_in6 local{};
            local.sin6_family = AF_INET6;
            local.sin6_addr = ReadControl<in6_pktinfo>(entry).ipi6_addr;
            return NetAddress::FromNative(&local);
        }
    }
    return {};
}

void SetLocalAddress(msghdr& header, bool isIpv6Socket, const NetAddress& local) {
    if (local == NetAddress()) {
        header.msg_control = nullptr;
        header.msg_controllen = 0;
        return;
    }
    const NetAddress::Native native = ToNativeFor(isIpv6Socket, local);
    if (isIpv6Socket) {
        in6_pktinfo info{};
        std::memcpy(&info.ipi6_addr, &native.storage[offsetof(sockaddr_in6, sin6_addr)], sizeof info.ipi6_addr);
        WriteControl(header, IPPROTO_IPV6, IPV6_PKTINFO, info);
    } else {
        in_pktinfo info{};
        std::memcpy(&info.ipi_spec_dst, &native.storage[offsetof(sockaddr_in, sin_addr)], sizeof info.ipi_spec_dst);
        WriteControl(header, IPPROTO_IP, IP_PKTINFO, info);
    }
}

void SetNumber(int descriptor, int level, int name, int value) {
    setsockopt(descriptor, level, name, &value, sizeof value);
}

BoundDatagramSocket BindOne(const NetAddress& address, DatagramUse use, bool isShared) {
    NetAddress::Native native = address.ToNative();
    const int descriptor = socket(native.family, SOCK_DGRAM, 0);
    if (descriptor < 0) throw std::system_error(errno, std::system_category());
    BoundDatagramSocket bound{NativeSocket{descriptor}, address, use};
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    fcntl(descriptor, F_SETFL, O_NONBLOCK);
    if (address.IsIpv6()) SetNumber(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    if (isShared) SetNumber(descriptor, SOL_SOCKET, SO_REUSEPORT, 1);
    if (bound.NeedsLocalAddresses()) {
        SetNumber(descriptor, address.IsIpv6() ? IPPROTO_IPV6 : IPPROTO_IP,
                  address.IsIpv6() ? IPV6_RECVPKTINFO : IP_PKTINFO, 1);
    }
    if (use == DatagramUse::Server) {
        // Linux cuts these to net.core.rmem_max and wmem_max.
        SetNumber(descriptor, SOL_SOCKET, SO_RCVBUF, kServerDatagramBufferBytes);
        SetNumber(descriptor, SOL_SOCKET, SO_SNDBUF, kServerDatagramBufferBytes);
    }

    auto* name = reinterpret_cast<sockaddr*>(native.storage.data());
    socklen_t size = native.sizeBytes;
    if (bind(descriptor, name, size) != 0 || getsockname(descriptor, name, &size) != 0) {
        const int error = errno;
        close(descriptor);
        throw std::system_error(error, std::system_category());
    }
    bound.address = NetAddress::FromNative(name);
    return bound;
}

}  // namespace

// A socket that shares its port would also share it with another server of the same user, and take half of that one's
// datagrams. So the port is first bound without sharing, which fails if it is taken.
std::vector<BoundDatagramSocket> BindDatagrams(const NetAddress& address, DatagramUse use, std::size_t count) {
    const BoundDatagramSocket alone = BindOne(address, use, false);
    if (count == 1) return {alone};
    close(static_cast<int>(alone.socket));

    std::vector<BoundDatagramSocket> sockets;
    try {
        while (sockets.size() < count) sockets.push_back(BindOne(alone.address, use, true));
    } catch (...) {
        for (const BoundDatagramSocket& bound : sockets) close(static_cast<int>(bound.socket));
        throw;
    }
    return sockets;
}

// An owner may send while it looks at what it has received, so each direction has its own.
struct DatagramBatches::Buffers {
    std::array<Message, kBatch> incoming{};
    std::array<Envelope, kBatch> incomingEnvelopes;
    std::array<std::array<std::byte, kMaxDatagramBytes>, kBatch> incomingBytes{};
    std::array<Datagram, kBatch> received;

    std::array<Message, kBatch> outgoing{};
    std::array<Envelope, kBatch> outgoingEnvelopes;

    // The system overwrites the sizes in a header.
    void PrepareToReceive(std::size_t index) {
        incomingEnvelopes[index].bytes = {incomingBytes[index].data(), kMaxDatagramBytes};
        incoming[index].msg_hdr = incomingEnvelopes[index].ToHeader();
    }
};

DatagramBatches::DatagramBatches() = default;
DatagramBatches::~DatagramBatches() = default;

DatagramBatches::Buffers& DatagramBatches::GetBuffers() {
    if (!buffers_) {
        buffers_ = std::make_unique<Buffers>();
        for (std::size_t index = 0; index < kBatch; ++index) buffers_->PrepareToReceive(index);
    }
    return *buffers_;
}

DatagramBatches::Received DatagramBatches::Receive(int descriptor) {
    Buffers& buffers = GetBuffers();
    const auto count = static_cast<std::size_t>(std::max(ReceiveMessages(descriptor, buffers.incoming), 0));
    std::size_t kept = 0;
    for (std::size_t index = 0; index < count; ++index) {
        Message& message = buffers.incoming[index];
        if ((message.msg_hdr.msg_flags & MSG_TRUNC) == 0) {
            buffers.received[kept++] = {NetAddress::FromNative(message.msg_hdr.msg_name),
                                        LocalAddressOf(message.msg_hdr),
                                        ConstBytes(buffers.incomingBytes[index]).first(message.msg_len)};
        }
        buffers.PrepareToReceive(index);
    }
    return {std::span(buffers.received).first(kept), count == kBatch};
}

std::size_t DatagramBatches::Send(int descriptor, bool isIpv6Socket, std::span<const Datagram> batch) {
    Buffers& buffers = GetBuffers();
    std::size_t done = 0;
    while (done < batch.size()) {
        const std::size_t count = std::min(batch.size() - done, kBatch);
        for (std::size_t index = 0; index < count; ++index) {
            const Datagram& datagram = batch[done + index];
            Envelope& envelope = buffers.outgoingEnvelopes[index];
            envelope.peer = ToNativeFor(isIpv6Socket, datagram.peer);
            envelope.bytes = {const_cast<std::byte*>(datagram.bytes.data()), datagram.bytes.size()};
            msghdr& header = buffers.outgoing[index].msg_hdr;
            header = envelope.ToHeader();
            header.msg_namelen = envelope.peer.sizeBytes;
            SetLocalAddress(header, isIpv6Socket, datagram.local);
        }
        // It fails only if the first does.
        const int sent = SendMessages(descriptor, std::span(buffers.outgoing).first(count));
        if (sent < 0 && errno == EAGAIN) break;
        done += static_cast<std::size_t>(std::max(sent, 1));
    }
    return done;
}

DatagramSocket::DatagramSocket(IoCore& core, const BoundDatagramSocket& bound, DatagramBatches& batches,
                               std::shared_ptr<DatagramEvents> owner)
    : IoDatagramSocket(core, std::move(owner)),
      descriptor_(static_cast<int>(bound.socket)),
      isIpv6_(bound.address.IsIpv6()),
      batches_(batches) {}

std::size_t DatagramSocket::Send(std::span<const Datagram> batch) {
    const std::size_t done = batches_.Send(descriptor_, isIpv6_, batch);
    if (done < batch.size()) WaitToWrite();
    return done;
}

void DatagramSocket::OnReadable() {
    for (int round = 0; round < kMaxBatchesAtOnce; ++round) {
        const auto [batch, mayBeMore] = batches_.Receive(descriptor_);
        if (!batch.empty()) Events().OnDatagrams(batch);
        if (IsClosing()) return;
        if (!mayBeMore) break;
    }
    WaitToRead();
}

}  // namespace tickroom::posix
