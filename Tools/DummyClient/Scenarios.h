#pragma once

#include <map>
#include <string>

#include "Tools/DummyClient/Bot.h"

namespace tickroom {

// The kinds of bot that a load test offers, each under the name that --scenario takes.
using Scenarios = std::map<std::string, BotFactory>;

// The scenarios of DummyClient, which docs/load-testing.md lists. Most of them need the sample game's room types.
Scenarios BuiltInScenarios();

}  // namespace tickroom
