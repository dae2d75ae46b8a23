#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "GameServer/Physics/WalkMap.h"
#include "GameServer/Room/RoomType.h"

namespace tickroom::detail {

// A room between two ticks, live or replayed, for someone who only looks. It is valid during the call that is given it.
// Whoever has it must not write to the scene, nor ask it anything that makes its physics or its navigation catch up.
struct RoomSight {
    Scene& scene;
    const RoomType& type;
    Duration tickPeriod;
    std::shared_ptr<const WalkMap> walls;
    std::map<PlayerId, Entity> avatars;
    // The objects of which a player's client has been told. A replay has no clients, and leaves this empty.
    std::function<std::vector<Entity>(PlayerId)> toldTo{};
};

}  // namespace tickroom::detail
