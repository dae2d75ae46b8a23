#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

#include "ServerCore/Base/Logger.h"

namespace tickroom {

class IoCore;

// How sockets are driven: by Windows' completion ports, by Linux's io_uring, or by Boost.Asio, which works everywhere.
enum class Backend { Auto, Iocp, Uring, Asio };

// In the order of the enumerators.
inline constexpr std::array<std::string_view, 4> kBackendNames = {"auto", "iocp", "uring", "asio"};

inline std::string_view ToString(Backend backend) {
    return kBackendNames[static_cast<std::size_t>(backend)];
}

// The back ends in this build, best first.
std::vector<Backend> BuiltBackends();

// Makes one IoCore for each of `count` I/O threads; Network calls it for you. Auto takes the best back end that works
// here, and logs why it passed over a better one. Any other choice gives that back end, or throws an Error that says
// why not.
std::vector<std::unique_ptr<IoCore>> CreateIoCores(Backend backend, std::size_t count, Logger& log);

}  // namespace tickroom
