#pragma once

#include <cstdint>
#include <iosfwd>
#include <istream>
#include <optional>
#include <string>

namespace tickroom {

class GameDefinition;
class JobSystem;

// What PlayReplay found: how far the replay ran, and whether the room did the same as when it was recorded.
struct ReplayResult {
    std::string room;
    std::uint64_t ticks = 0;
    std::uint64_t hashesMatched = 0;
    // The first tick whose hash differs, if any. The replay stops there.
    std::optional<std::uint64_t> differsAt;
    // The last tick whose hash matched. The state went astray after this tick.
    std::uint64_t lastMatchAt = 0;
    // False for a replay of another version of the simulation, which is played and not compared.
    bool wasCompared = true;
    // The file was incomplete, as after a crash, and was played up to its last whole block.
    bool wasCutShort = false;
    // Which objects and components differ, in words. Empty where the replay does not show that.
    std::string difference{};

    std::string ToText() const;
};

// Runs a recorded room on the caller's thread at full speed, with the workers' help for its systems. Throws Error for a
// file that is no replay, is damaged, or is of a room type that the game lacks.
ReplayResult PlayReplay(std::istream& file, const GameDefinition& game, JobSystem& jobs);

}  // namespace tickroom
