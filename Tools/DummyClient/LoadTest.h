#pragma once

#include "Tools/DummyClient/Scenarios.h"

namespace tickroom {

// All of the dummy client. Return it from a main of your own, with your bots among the scenarios.
int RunLoadTest(int argc, char** argv, const Scenarios& scenarios);

}  // namespace tickroom
