#pragma once

#include <string>

namespace tickroom {
class Server;
}

namespace tickroom::detail {

// In Prometheus's text format. Call it in a job of the lobby.
std::string FormatMetrics(Server& server);

}  // namespace tickroom::detail
