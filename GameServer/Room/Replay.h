#pragma once

#include <cstdint>
#include <iosfwd>
#include <istream>
#include <optional>
#include <string>

namespace tickroom {

class GameDefinition;
class JobSystem;

struct ReplayResult {
    std::string room;
    std::uint64_t ticks = 0;
    std::uint64_t hashesMatched = 0;
    // It stops at the first tick whose hash differs. The state went astray after the last one that matched.
    std::optional<std::uint64_t> differsAt;
    std::uint64_t lastMatchAt = 0;
    // False for a replay of another version of the simulation, which is played and not compared.
    bool wasCompared = true;
    bool wasCutShort = false;
    // Which objects and components differ, in words. Empty where the replay does not show that.
    std::string difference{};

    std::string ToText() const;
};

// Runs a recorded room on the caller's thread at full speed, with the workers' help for its systems. Throws Error for a
// file that is no replay, is damaged, or is of a room type that the game lacks.
ReplayResult PlayReplay(std::istream& file, const GameDefinition& game, JobSystem& jobs);

}  // namespace tickroom
