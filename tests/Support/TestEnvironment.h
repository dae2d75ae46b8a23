#pragma once

#include "ServerCore/Base/Environment.h"
#include "tests/Support/CapturedLog.h"

namespace tickroom::test {

// An Environment whose time the test moves and whose log it reads. Declare it before whatever is given env.
struct TestEnvironment {
    ManualClock clock;
    CapturedLog log;
    Counters counters;
    Environment env{clock, log, counters};
};

}  // namespace tickroom::test
