#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "ServerCore/Base/Bytes.h"

namespace tickroom {

// An IPv4 or IPv6 address with a port. By default 0.0.0.0:0.
class NetAddress {
public:
    // Room for the operating system's sockaddr of either family.
    struct Native {
        alignas(8) std::array<std::byte, 28> storage{};
        int sizeBytes = 0;
        int family = 0;
    };

    NetAddress() = default;

    // Takes "127.0.0.1", "::1", "[::1]" or a name; a name with both families gives IPv4. Looking a name up blocks, so
    // do it neither in a room nor on an I/O thread. Throws Error for a host that cannot be found.
    static NetAddress Resolve(const std::string& host, std::uint16_t port);
    // Takes only an address in numbers, so it never waits. The port is 0. For any other text it returns nothing.
    static std::optional<NetAddress> Parse(const std::string& host);

    // An IPv4 peer of an IPv6 listener comes out as IPv4.
    static NetAddress FromNative(const void* socketAddress);
    Native ToNative() const;

    bool IsIpv6() const { return ipv6_; }
    bool IsLoopback() const;
    std::uint16_t Port() const { return port_; }
    NetAddress WithPort(std::uint16_t port) const;

    // What limits on one address go by: an IPv4 address itself, or the /64 of an IPv6 address, since one customer of a
    // provider controls all of that. The port is 0.
    NetAddress Subscriber() const;

    // The first address of its range, as in 10.0.0.0/8: only so many leading bits are kept, and no port or scope.
    NetAddress Prefix(std::size_t bits) const;

    std::string Host() const;
    // "127.0.0.1:7777" or "[::1]:7777".
    std::string ToString() const;

    auto operator<=>(const NetAddress&) const = default;

private:
    bool ipv6_ = false;
    std::array<std::uint8_t, 16> bytes_{};  // IPv4 uses the first four
    std::uint16_t port_ = 0;
    std::uint32_t scope_ = 0;
};

}  // namespace tickroom
