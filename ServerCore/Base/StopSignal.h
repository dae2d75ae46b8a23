#pragma once

#include "ServerCore/Base/Clock.h"

namespace tickroom {

// Turns a request to stop the process into something to wait for, so that the program can save before it ends.
// The requests are Ctrl-C, SIGTERM and SIGHUP; on Windows, Ctrl-C, Ctrl-Break, a closed console, a log-off and a
// shutdown.
//
// Make it in main before any thread starts, since threads inherit the blocked signals. It stays in force until the
// process ends, so a second Ctrl-C cannot cut a shutdown short.
class StopSignal {
public:
    StopSignal();

    // True when a stop was asked for within the timeout. Each request ends only one wait, so do not wait again after
    // that.
    bool WaitFor(Duration timeout) const;
    void Wait() const;
};

}  // namespace tickroom
