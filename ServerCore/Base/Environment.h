#pragma once

#include "ServerCore/Base/Clock.h"
#include "ServerCore/Base/Counters.h"
#include "ServerCore/Base/Logger.h"

namespace tickroom {

// The clock, the log and the counters that the parts of one server share, in place of globals. Copy it freely. It holds
// only references, so you must keep the three alive for longer than anything that is given the Environment.
struct Environment {
    const Clock& clock;
    Logger& log;
    Counters& counters;
};

}  // namespace tickroom
