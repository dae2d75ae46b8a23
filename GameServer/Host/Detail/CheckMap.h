#pragma once

#include <string>
#include <vector>

#include "GameServer/Host/CommandLine.h"
#include "GameServer/Room/GameDefinition.h"

namespace tickroom::detail {

// The command `check-map`: reads the file as the game would, writes the picture if one is asked for, and returns what
// to print. Throws Error for a file that does not load.
std::string CheckMap(const MapCheckRequest& request, const GameDefinition& game);

// Of every map that the game has loaded.
std::vector<std::string> MapWarningsOf(const GameDefinition& game);

}  // namespace tickroom::detail
