#include "ServerCore/Base/NetAddress.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <system_error>

#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Process.h"

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>

#include "ServerCore/Base/Windows/StartWinsock.h"
#else
#include <arpa/inet.h>
#include <netdb.h>
#endif

namespace tickroom {
namespace {

constexpr std::size_t kIpv4Bytes = 4;
constexpr std::array<std::uint8_t, 12> kMappedIpv4Prefix = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};
constexpr std::array<std::uint8_t, 16> kIpv6Loopback = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};

using AddressList = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

std::string DescribeLookUpError(int status) {
#ifdef _WIN32
    return SystemTextToUtf8(std::system_category().message(status));
#else
    return gai_strerror(status);
#endif
}

AddressList LookUp(const std::string& host) {
    addrinfo hints{};
    hints.ai_socktype = SOCK_STREAM;
    addrinfo* found = nullptr;
#ifdef _WIN32
    // If this fails, getaddrinfo says so.
    detail::StartWinsock();
#endif
    const int status = getaddrinfo(host.c_str(), nullptr, &hints, &found);
    if (status != 0) throw Error(fmt::format("cannot resolve the host '{}': {}", host, DescribeLookUpError(status)));
    return {found, &freeaddrinfo};
}

template <class SocketAddress>
NetAddress::Native Pack(const SocketAddress& address, int family) {
    NetAddress::Native native{.sizeBytes = sizeof address, .family = family};
    static_assert(sizeof address <= sizeof native.storage);
    std::memcpy(native.storage.data(), &address, sizeof address);
    return native;
}

}  // namespace

NetAddress NetAddress::Resolve(const std::string& host, std::uint16_t port) {
    const bool bracketed = host.starts_with('[') && host.ends_with(']');
    const std::string name = bracketed ? host.substr(1, host.size() - 2) : host;
    if (name.empty()) throw Error("the host is empty; give an address such as 127.0.0.1, or a name");

    const AddressList list = LookUp(name);
    const addrinfo* chosen = list.get();
    while (chosen && chosen->ai_family != AF_INET) chosen = chosen->ai_next;
    return FromNative((chosen ? chosen : list.get())->ai_addr).WithPort(port);
}

std::optional<NetAddress> NetAddress::Parse(const std::string& host) {
    NetAddress address;
    address.ipv6_ = host.find(':') != std::string::npos;
    const std::string bare = host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
    if (inet_pton(address.ipv6_ ? AF_INET6 : AF_INET, bare.c_str(), address.bytes_.data()) != 1) return std::nullopt;
    return address;
}

NetAddress NetAddress::FromNative(const void* socketAddress) {
    NetAddress address;
    sockaddr_in v4{};
    std::memcpy(&v4, socketAddress, sizeof v4);
    if (v4.sin_family == AF_INET) {
        std::memcpy(address.bytes_.data(), &v4.sin_addr, kIpv4Bytes);
        return address.WithPort(ntohs(v4.sin_port));
    }

    sockaddr_in6 v6{};
    std::memcpy(&v6, socketAddress, sizeof v6);
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(&v6.sin6_addr);
    if (std::equal(kMappedIpv4Prefix.begin(), kMappedIpv4Prefix.end(), bytes)) {
        std::copy_n(bytes + kMappedIpv4Prefix.size(), kIpv4Bytes, address.bytes_.begin());
    } else {
        std::copy_n(bytes, address.bytes_.size(), address.bytes_.begin());
        address.ipv6_ = true;
        address.scope_ = v6.sin6_scope_id;
    }
    return address.WithPort(ntohs(v6.sin6_port));
}

NetAddress::Native NetAddress::ToNative() const {
    if (ipv6_) {
        sockaddr_in6 v6{};
        v6.sin6_family = AF_INET6;
        v6.sin6_port = htons(port_);
        v6.sin6_scope_id = scope_;
        std::memcpy(&v6.sin6_addr, bytes_.data(), bytes_.size());
        return Pack(v6, AF_INET6);
    }
    sockaddr_in v4{};
    v4.sin_family = AF_INET;
    v4.sin_port = htons(port_);
    std::memcpy(&v4.sin_addr, bytes_.data(), kIpv4Bytes);
    return Pack(v4, AF_INET);
}

bool NetAddress::IsLoopback() const {
    return ipv6_ ? bytes_ == kIpv6Loopback : bytes_[0] == 127;
}

NetAddress NetAddress::WithPort(std::uint16_t port) const {
    NetAddress address = *this;
    address.port_ = port;
    return address;
}

NetAddress NetAddress::Subscriber() const {
    NetAddress address = WithPort(0);
    std::fill(address.bytes_.begin() + 8, address.bytes_.end(), 0);
    return address;
}

NetAddress NetAddress::Prefix(std::size_t bits) const {
    NetAddress address;
    address.ipv6_ = ipv6_;
    for (std::size_t index = 0; index < bytes_.size() && 8 * index < bits; ++index) {
        const std::size_t keptBits = std::min<std::size_t>(bits - 8 * index, 8);
        address.bytes_[index] = static_cast<std::uint8_t>(bytes_[index] & 0xFF00U >> keptBits);
    }
    return address;
}

std::string NetAddress::Host() const {
    std::array<char, INET6_ADDRSTRLEN> text{};
    inet_ntop(ipv6_ ? AF_INET6 : AF_INET, bytes_.data(), text.data(), text.size());
    return text.data();
}

std::string NetAddress::ToString() const {
    return ipv6_ ? fmt::format("[{}]:{}", Host(), port_) : fmt::format("{}:{}", Host(), port_);
}

}  // namespace tickroom
