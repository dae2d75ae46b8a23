#pragma once

#include <cstdint>
#include <string>

#include "GameServer/Ecs/Entity.h"

namespace tickroom {

// Component: clients see this object while it is active, with its transform and its replicated components.
struct Networked {
    // A name of your choosing, such as "Hero", that tells clients what to draw.
    std::string kind;
    // If true, it is seen at any distance, as a scoreboard should be.
    bool isEverywhere = false;
    // If set, only the player with this avatar sees it.
    Entity onlyFor;
    // If true, a player sees it only while ViewSettings::canSee returns true for them.
    bool asksCanSee = false;

    // For the engine's own use. It is neither saved nor hashed.
    mutable std::uint32_t cachedId = 0;
};

// Component: marks a player's avatar, and holds their PlayerId and name. The room adds it after onJoin has returned.
struct Avatar {
    std::uint64_t player = 0;
    std::string name;
};

// Component: names the avatar whose player owns this object, and so gets what is registered with ShownTo::Owner. An
// avatar needs none to be its own owner.
struct OwnedBy {
    Entity avatar;
};

// Component: puts the object on a team. Players whose avatars have the same number get what is registered with
// ShownTo::Team. An object without this component is on its owner's team, if the owner has one.
struct OnTeam {
    std::int32_t team = 0;
};

}  // namespace tickroom
