#pragma once

#include <functional>

#include "GameServer/Ecs/Entity.h"

namespace tickroom {

class World;

namespace detail {
class DespawnObservers;
}

// An observer of despawns. While it exists, its function is called for each entity that is about to be despawned, when
// the components can still be read: at the flush, or inside World::Despawn. It is not called when the world itself
// ends.
//
// The function may queue Commands; those in a Commands that is being flushed join that flush. It cannot change the
// world's structure directly. If it throws, the entity is despawned all the same and the error is thrown afterwards.
class WillDespawn {
public:
    WillDespawn(World& world, std::function<void(Entity)> function);
    ~WillDespawn();
    WillDespawn(const WillDespawn&) = delete;
    WillDespawn& operator=(const WillDespawn&) = delete;

private:
    detail::DespawnObservers& observers_;
    std::function<void(Entity)> function_;
};

}  // namespace tickroom
