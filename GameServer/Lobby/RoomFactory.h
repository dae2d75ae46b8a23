#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "GameServer/Lobby/Listing.h"
#include "GameServer/Room/Checkpoint.h"
#include "GameServer/Room/GameDefinition.h"
#include "GameServer/Room/RoomHost.h"
#include "ServerCore/Job/JobSystem.h"

namespace tickroom::detail {

class OverrunLog;

// A room that has been rebuilt from its checkpoint, and is not yet open.
struct RestoredRoom {
    std::unique_ptr<Listing> listing;
    // Who was inside when the checkpoint was made.
    std::vector<PlayerId> members;
};

// Makes rooms, new or from checkpoints. It never changes, so any thread may use it.
class RoomFactory {
public:
    struct Settings {
        // For a room type that has none of its own.
        Duration tickPeriod{};
        Duration savePeriod{};
        std::uint64_t ticksPerHash = 20;
    };

    RoomFactory(JobSystem& jobs, const GameDefinition& game, RoomHost& host, const Settings& settings);

    std::shared_ptr<PlayRoom> MakeNew(const Listing& listing, std::uint64_t seed) const;
    // It runs the game's code and rebuilds a whole scene, so it is not for the lobby's queue. It throws whatever
    // that threw.
    RestoredRoom Restore(Checkpoint checkpoint) const;

private:
    std::shared_ptr<PlayRoom> Make(const RoomType& type, RoomStart start, RoomTraits traits) const;
    void WarnOfChangedMaps(const PlayRoom& room, const RoomType& type, const MapDigests& saved) const;

    JobSystem& jobs_;
    const GameDefinition& game_;
    RoomHost& host_;
    const Settings settings_;
    const std::shared_ptr<OverrunLog> overrunLog_;
    std::unordered_map<std::string, MapDigests> currentMapsByType_;
};

}  // namespace tickroom::detail
