#pragma once

#include <cstddef>
#include <string>

#include "GameServer/Admin/AdminView.h"
#include "GameServer/Console/ConsoleJson.h"

namespace tickroom::detail {

// The console's overview and lists. Call them in a job of the lobby.

inline constexpr std::size_t kMostListed = 200;

// The page plots the differences between one answer's totals and the next's.
ConsoleJson OverviewAsJson(const AdminView& view, const std::string& gameName);

// Those whose name has the text in it, whatever its case, and those of whom it is the id, the room or the room's type.
ConsoleJson FindPlayers(Lobby& lobby, const std::string& text);
// Those whose type or id has the text in it.
ConsoleJson FindRooms(Lobby& lobby, const std::string& text, bool isSlowestFirst);

}  // namespace tickroom::detail
