#pragma once

#include <cstddef>

#include "GameServer/Admin/AdminView.h"
#include "GameServer/Host/Detail/ServerParts.h"

// The ports of a server that is starting. Each function throws Error if it cannot have its address. Nobody is accepted
// until the network starts.

namespace tickroom::detail {

// The game's port and, unless they are off, the UDP port and the HTTP port.
void ListenForPlayers(Server& server, const NetAddress& address);
// These two once the lobby has been made.
AdminView AdminViewOf(ServerParts& parts);
void ListenForTheOperator(Server& server);

// Where the other servers of a cluster send clients to reach this one.
Endpoint PublicEndpoint(const ServerParts& parts);
// Says where to find the game's page, or how to build it.
void LogWebAddress(const ServerParts& parts);

// How many connections the game port and the HTTP port may have together, under the limit on open files.
std::size_t DescriptorsForPlayers(const ServerConfig& config);

bool IsWildcard(const NetAddress& address);

}  // namespace tickroom::detail
