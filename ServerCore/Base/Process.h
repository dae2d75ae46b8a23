#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "ServerCore/Base/Clock.h"

// What the process asks of its operating system. The folders Posix and Windows define these.

namespace tickroom {

// For debuggers and profilers. Linux keeps the first 15 bytes, and plain POSIX has no names for threads.
void NameThisThread(const std::string& name);

// So that its work gives way to that of other threads.
void LowerThisThreadsPriority();

// What all of this process's threads have used, in the kernel too.
Duration ProcessorTime();

// Gives the pages that the heap holds free back to the system. glibc keeps them in the arena of the thread that
// allocated them, so large rooms that come and go on several workers would leave each worker with its own peak.
void ReturnFreeMemory();

// Lets the process open as many sockets as the system allows it, and returns that number.
std::size_t RaiseOpenFileLimit();

// How many descriptors the process may have open.
std::size_t OpenFileLimit();

// Opens the null device in place of each standard stream that the process was started without. Otherwise the next file
// or socket would get that stream's number, and the log would be written into it. Call it before anything is opened.
void ReplaceClosedStandardStreams();

enum class StandardStream { Output, Error };
enum class TextColour { Usual, Cyan, Green, Yellow, Red };

// Waits until all is written or the stream fails. It bypasses the C library, whose lock on a stream that nobody reads
// would keep the process from ending.
void WriteUnbuffered(StandardStream stream, std::string_view text);
bool ShowsColours(StandardStream stream);
// For a stream that shows colours.
void WriteInColour(StandardStream stream, std::string_view text, TextColour colour);

// Has the terminal show what this process writes as UTF-8, until the process ends. Only Windows needs telling.
void UseUtf8Console();

// The system's own words for an error, as UTF-8. Windows gives them in the local code page.
std::string SystemTextToUtf8(std::string_view text);

// Runs the program under Windows' service manager, which must have started it, and returns the exit status. The
// program's StopSignal hears a stop of the service and a shutdown of the machine. Relative paths start at the program's
// folder. There are no standard streams, so what the program throws goes to the event log. Call it on the main thread.
// Throws Error.
int RunAsService(const std::function<int()>& program);

}  // namespace tickroom
