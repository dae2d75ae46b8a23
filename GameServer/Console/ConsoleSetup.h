#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "GameServer/Admin/AdminView.h"

namespace tickroom {
class GameDefinition;
}

namespace tickroom::detail {

// What a server gives its console. All of it outlives the console.
struct ConsoleSetup {
    AdminView view;
    const GameDefinition& game;
    std::string gameName;
    // The names of the calls that the game serves.
    std::vector<std::string> calls;
    // Opens a port on loopback for the playground's players, with neither TLS nor a proxy, and returns its number. It
    // is called once at most, on the console's thread.
    std::function<std::uint16_t()> openPlaygroundPort;
    std::filesystem::path replayFolder;
    bool isRecording = false;
    // The flags with which this program was started, for the process that plays a replay. Nothing for a server that
    // RunServer did not start.
    std::optional<std::vector<std::string>> flags;
};

}  // namespace tickroom::detail
