#pragma once

#include <cstddef>
#include <string>

#include "ServerCore/Base/Logger.h"
#include "ServerCore/Net/Network.h"
#include "ServerCore/Net/ServiceLimits.h"

namespace tickroom {

struct ChatLimits {
    std::size_t maxCharacters = 1000;
    // For each player. 0: off.
    std::size_t linesPerSecond = 4;
    std::size_t burst = 20;
    // For all the speakers of one room together.
    std::size_t roomBytesPerSecond = 65'536;
};

// One for each processor, and at least the two that keep a slow room from delaying the others.
std::size_t DefaultWorkerCount();

// Every setting of a server. Each is a flag and a key of the config file too; Settings.cpp names and bounds them.
struct ServerConfig {
    std::string host = "127.0.0.1";
    std::size_t port = 7777;
    std::string dataDir = "data";  // UTF-8
    LogLevel logLevel = LogLevel::Info;
    std::size_t workers = DefaultWorkerCount();
    NetworkOptions network;

    ServiceLimits limits;
    ChatLimits chat;

    std::size_t ticksPerSecond = 20;
    std::size_t plazaCapacity = 100;
    std::size_t runSpeedCmPerS = 500;
};

}  // namespace tickroom
