#pragma once

#include <functional>

namespace tickroom {

class Server;

// A game's whole main: reads the flags and the config file, lets setUp add the game's packets, and serves until Ctrl-C
// or SIGTERM. Returns the exit status, having printed one line for any failure. Call it before starting any thread.
int RunServer(int argc, char** argv, const std::function<void(Server&)>& setUp);

}  // namespace tickroom
