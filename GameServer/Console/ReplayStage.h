#pragma once

#include <chrono>
#include <cstdint>
#include <fstream>
#include <memory>
#include <optional>
#include <string>

#include "GameServer/Console/ConsoleRequest.h"
#include "GameServer/Console/PictureWriter.h"
#include "GameServer/Room/ReplayPlayer.h"

namespace tickroom::detail {

// Throws Error.
std::ifstream OpenReplay(const std::string& path);

// A replay that can be wound to any tick and looked at. Only playing gives a tick's state exactly, so going back means
// playing from the start again.
class ReplayStage {
public:
    // Of one request. The page then shows how far it has got, and asks again.
    static constexpr Duration kLongestWinding = std::chrono::milliseconds(300);

    ReplayStage(std::string path, const GameDefinition& game, JobSystem& jobs);

    // The picture at "tick", or with "thing" that object's values. Without a tick it begins anew, and finds what has
    // been recorded since. Throws Failure or Error.
    ConsoleJson Answer(const ConsoleQuery& query);

private:
    void Rewind();
    void WindTowards(std::uint64_t tick);

    const std::string path_;
    const GameDefinition& game_;
    JobSystem& jobs_;
    std::ifstream file_;
    // Null after it has thrown.
    std::unique_ptr<ReplayPlayer> player_;
    std::uint64_t firstTick_ = 0;
    std::uint64_t lastTick_ = 0;
    // As of the first hash that differed, kept across rewinds.
    std::optional<ReplayResult> firstDifference_;
    PictureWriter writer_;
};

}  // namespace tickroom::detail
