#pragma once

#include "GameServer/Console/ConsoleJson.h"
#include "GameServer/Room/RoomProfile.h"

namespace tickroom::detail {

// The means and the worst cases over the report's ticks, for the page.
ConsoleJson ProfileAsJson(const ProfileReport& report);

// The ticks in the Trace Event format, which Perfetto opens.
ConsoleJson ProfileAsTrace(const ProfileReport& report);

}  // namespace tickroom::detail
