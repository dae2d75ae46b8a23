#pragma once

#include "GameServer/Ecs/Entity.h"

namespace tickroom {

// The event that a world sends for each new entity, which by then has all that it was spawned with or given before the
// flush. An entity that is despawned in the flush that would have spawned it causes none.
struct DidSpawn {
    Entity entity;
};

}  // namespace tickroom
