#pragma once

#include <cstddef>
#include <string>

#include "ServerCore/Base/Clock.h"

namespace tickroom {

// For debuggers and profilers. Linux keeps the first 15 bytes.
void NameThisThread(const std::string& name);

// So that its work gives way to that of other threads.
void LowerThisThreadsPriority();

// What all of this process's threads have used, in the kernel too.
Duration ProcessorTime();

// Lets the process open as many sockets as the system allows it, and returns that number.
std::size_t RaiseOpenFileLimit();

// Turns Ctrl-C and SIGTERM into something to wait for. Make it in main before any thread starts, since threads inherit
// the blocked signals. It stays in force until the process ends, so a second Ctrl-C cannot cut a shutdown short.
class StopSignal {
public:
    StopSignal();

    // True when a stop was asked for within the timeout.
    bool WaitFor(Duration timeout) const;
    void Wait() const;
};

}  // namespace tickroom
