#pragma once

#include <functional>
#include <vector>

#include "GameServer/Host/GameSetting.h"

namespace tickroom {

class Server;

// A game's whole main. It reads the flags and the config file, lets setUp add the game to the server, and serves until
// Ctrl-C or SIGTERM. It returns the exit status, and prints one line for any failure. Call it before you start any
// thread.
//
// Commands such as `replay` and `check-store` also call setUp, on a server that never starts. So do anything that needs
// the store or the rooms in Server::OnStart.
int RunServer(int argc, char** argv, const std::function<void(Server&)>& setUp);
// The same for a game that has settings of its own. Their variables are set before setUp is called.
int RunServer(int argc, char** argv, const std::vector<GameSetting>& settings,
              const std::function<void(Server&)>& setUp);

}  // namespace tickroom
