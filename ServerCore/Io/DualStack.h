#pragma once

#include "ServerCore/Base/NetAddress.h"

namespace tickroom {

// The address as a socket of the given family takes it. An IPv6 socket reaches an IPv4 peer at ::ffff:a.b.c.d.
NetAddress::Native ToNativeFor(bool isIpv6Socket, const NetAddress& address);

}  // namespace tickroom
