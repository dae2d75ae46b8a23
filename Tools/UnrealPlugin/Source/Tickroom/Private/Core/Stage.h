#pragma once

#include <cstdint>

#include "Core/VelocityMeter.h"

namespace tickroom_unreal {

// The engine's class of an actor, which is only compared here. Null for none.
using ActorClass = void*;

struct Pose {
    // Of the feet.
    Vector position;
    float yawDegrees = 0;
    Vector velocity;
};

// The engine's world, which holds at most one actor for each thing.
class Stage {
public:
    virtual ~Stage() = default;

    // False while no level is playing.
    virtual bool IsReady() const = 0;
    // False also once the level or the game has destroyed the actor.
    virtual bool HasActor(std::uint32_t thing) const = 0;

    virtual bool Spawn(std::uint32_t thing, ActorClass actorClass, const Pose& pose) = 0;
    virtual void Move(std::uint32_t thing, const Pose& pose) = 0;
    // False if the player has no controller yet.
    virtual bool Possess(std::uint32_t thing) = 0;
    // It follows each Spawn that has succeeded, also if the actor has vanished since.
    virtual void Destroy(std::uint32_t thing) = 0;
};

}  // namespace tickroom_unreal
