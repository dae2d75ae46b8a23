#pragma once

#include <cstdint>

#include "GameServer/Ecs/Entity.h"
#include "GameServer/Replication/SnapshotLane.h"
#include "Protocol/Messages.h"

namespace tickroom::detail {

// Where one client stands in this tick.
struct Viewpoint {
    Entity avatar;
    OwnState own;  // The encoder fills in the id of its thing.
    std::uint32_t lastInput = 0;
    bool skipsSnapshot = false;
    // Null in a room in which characters only walk on flat ground.
    const OwnStep* ownStep = nullptr;
    // A reply will follow on the session, and must not overtake the snapshot.
    bool awaitsReply = false;
    // Null for a client without one.
    SnapshotLane* lane = nullptr;
    SnapshotLane::Plan plan{};
};

}  // namespace tickroom::detail
