#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace tickroom {
class GameDefinition;
class JobSystem;
}  // namespace tickroom

namespace tickroom::detail {

// What the command `replay` is asked to do.
struct ReplayCommand {
    std::string path;
    // Stop after this tick, and not before it, even if a hash differs.
    std::optional<std::uint64_t> untilTick;
    // Print the scene as it is at the end.
    bool dumps = false;
    // See ReplayProtocol.h.
    bool isForConsole = false;
};

// Returns false if a hash differed. Throws Error.
bool RunReplayCommand(const ReplayCommand& command, const GameDefinition& game, JobSystem& jobs);

}  // namespace tickroom::detail
