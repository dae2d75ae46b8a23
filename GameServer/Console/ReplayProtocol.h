#pragma once

#include <string_view>

namespace tickroom::detail {

// The console plays a replay in a process of its own: this same program, started with `replay FILE --for-console`. So
// the game's code in it cannot reach the live server or its store, and cannot bring that down.
//
// A request is one line of JSON on its standard input, with the page's query, and "thing" for an object's values. An
// answer is one line on its standard output: the mark, the three digits of an HTTP status, and JSON. All else there is
// the game's own printing, and is skipped. The process ends with its input.
inline constexpr const char* kForConsoleFlag = "--for-console";
inline constexpr std::string_view kReplayAnswerMark =
    "\x1E"
    "tickroom ";

}  // namespace tickroom::detail
