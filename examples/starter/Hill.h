#pragma once

#include "GameServer/Host/Server.h"

namespace hill {

// Gives a server the whole game. The program and the tests both call it.
void SetUp(tickroom::Server& server);

}  // namespace hill
