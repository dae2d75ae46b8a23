#pragma once

#include <map>
#include <string>

#include "Tools/DummyClient/Bot.h"

namespace tickroom {

using Scenarios = std::map<std::string, BotFactory>;

Scenarios BuiltInScenarios();

}  // namespace tickroom
