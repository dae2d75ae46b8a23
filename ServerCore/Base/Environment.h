#pragma once

#include "ServerCore/Base/Clock.h"
#include "ServerCore/Base/Counters.h"
#include "ServerCore/Base/Logger.h"

namespace tickroom {

// What would otherwise be global. Copy it freely; the three objects outlive everything that is given them.
struct Environment {
    const Clock& clock;
    Logger& log;
    Counters& counters;
};

}  // namespace tickroom
