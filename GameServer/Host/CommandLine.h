#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "GameServer/Console/ReplayCommand.h"
#include "GameServer/Host/GameSetting.h"
#include "GameServer/Host/ServerConfig.h"
#include "GameServer/Scene/Resources/LevelAxes.h"
#include "GameServer/Scene/Resources/TileMap.h"

namespace tickroom {

inline constexpr const char* kServiceFlag = "--service";

struct MapCheckRequest {
    std::string path;
    // Empty for no picture.
    std::string svgPath;
    // Added to the game's own.
    MapRules rules;
    LevelAxes axes;
};

struct CommandLine {
    // Flags over the config file over the defaults.
    ServerConfig config;
    // For --help, --version and --print-config: what to print in place of running.
    std::optional<std::string> answer;
    // For the command `replay`.
    std::optional<detail::ReplayCommand> replay;
    // For the command `backup`; empty for a name of its own choosing.
    std::optional<std::string> backupPath;
    // For the command `copy-store`; empty for the store in the data directory.
    std::optional<std::string> copiedPath;
    // Started by Windows' service manager, and so without a standard output.
    bool isService = false;
    // For the command `check-store`; empty for the store that the server would use.
    std::optional<std::string> checkedPath;
    // For the command `check-map`.
    std::optional<MapCheckRequest> mapCheck;
    // For the command `print-schema`.
    bool printsSchema = false;
};

// The arguments are UTF-8, without the program's name. It sets the variables of the game's settings. Throws Error.
CommandLine ParseCommandLine(const std::vector<std::string>& arguments, std::span<const GameSetting> game = {});

}  // namespace tickroom
