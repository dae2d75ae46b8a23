#include "ServerCore/Io/DualStack.h"

#include <array>
#include <cstdint>
#include <cstring>

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <netinet/in.h>
#endif

namespace tickroom {

NetAddress::Native ToNativeFor(bool isIpv6Socket, const NetAddress& address) {
    NetAddress::Native native = address.ToNative();
    if (!isIpv6Socket || address.IsIpv6()) return native;

    sockaddr_in v4{};
    std::memcpy(&v4, native.storage.data(), sizeof v4);
    std::array<std::uint8_t, 16> mapped{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};
    std::memcpy(&mapped[12], &v4.sin_addr, sizeof v4.sin_addr);
    sockaddr_in6 v6{};
    v6.sin6_family = AF_INET6;
    v6.sin6_port = v4.sin_port;
    std::memcpy(&v6.sin6_addr, mapped.data(), mapped.size());
    std::memcpy(native.storage.data(), &v6, sizeof v6);
    native.sizeBytes = sizeof v6;
    native.family = AF_INET6;
    return native;
}

}  // namespace tickroom
