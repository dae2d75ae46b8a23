#pragma once

#include <cstdint>
#include <istream>
#include <memory>

#include "GameServer/Room/Replay.h"
#include "GameServer/Room/RoomSight.h"

namespace tickroom::detail {

// Plays a recorded room one tick at a time, on the caller's thread. Its functions throw as PlayReplay does.
class ReplayPlayer {
public:
    // It reads the file as it goes. The room is then as it was before its first recorded tick.
    ReplayPlayer(std::istream& file, const GameDefinition& game, JobSystem& jobs);
    ~ReplayPlayer();

    ReplayPlayer(const ReplayPlayer&) = delete;
    ReplayPlayer& operator=(const ReplayPlayer&) = delete;

    // Applies the next tick's messages, runs it, and compares the hash if there is one. It can go on past a hash that
    // differs. False if there was no tick left.
    bool PlayTick();

    // The scene's own count, which in a restored room does not begin at 0.
    std::uint64_t Tick() const;
    const ReplayResult& Result() const;
    RoomSight Sight() const;

    // Without playing them. A file that is damaged has those before the damage.
    static std::uint64_t CountTicks(std::istream& file);

private:
    class ReplayRoom;
    std::unique_ptr<ReplayRoom> room_;
};

}  // namespace tickroom::detail
