#pragma once

#include "Tools/DummyClient/Scenarios.h"

namespace tickroom {

// Runs a load test with the flags of DummyClient, and prints its report. Call it from your main, with your own bots
// among the scenarios. Without --scenario it runs "classic", or else the first scenario in the order of their names.
//
// Returns the exit status: 0 if the run ended within its thresholds, 1 if it did not, and 2 after a bad flag or an
// exception, which is printed.
int RunLoadTest(int argc, char** argv, const Scenarios& scenarios);

}  // namespace tickroom
