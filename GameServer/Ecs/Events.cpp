#include "GameServer/Ecs/Events.h"

#include "GameServer/Ecs/Detail/Storage.h"

namespace tickroom::detail {

EventQueue<DidSpawn>& SpawnQueueOf(World& world) {
    return StorageOf(world).Spawns();
}

void RequireUnshared(World& world, const char* action) {
    StorageOf(world).RequireUnshared(action);
}

}  // namespace tickroom::detail
