#pragma once

#include <cstddef>
#include <functional>

#include "GameServer/Ecs/Entity.h"

namespace tickroom {

class World;

// Decides which objects each player of a room sees, and how large a snapshot may be. It is RoomType::view.
struct ViewSettings {
    // An object enters a player's view within this distance of their avatar.
    float radius = 1500;
    // It leaves the view only this much farther out, so that an object at the edge does not flicker.
    float hysteresis = 150;
    // The size of one snapshot, from 64 to 32,768. If more has changed, near objects go first and the others follow
    // later.
    std::size_t budgetBytes = 4096;
    // Says whether the avatar's player sees the object. It is asked in every tick about each nearby object whose
    // Networked has asksCanSee. If it throws, the answer is no.
    std::function<bool(const World&, Entity avatar, Entity object)> canSee;
};

}  // namespace tickroom
