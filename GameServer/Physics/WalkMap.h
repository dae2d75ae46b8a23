#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "GameServer/Physics/PhysicsWorld.h"
#include "GameServer/Physics/Spot.h"

namespace tickroom {

namespace detail {
class Ground;
}

// Component: lets a player's inputs move the object, as a circle that slides along walls. Clients predict this step.
struct Character {
    float speed = 500;
    float radius = 30;
    // The layers of the walls that stop it.
    std::uint32_t blockedBy = kAllLayers;
};

// What an avatar walks on: a copy of a scene's walls, and of its ground if it is on a 3D level. The server and a client
// each make one from the same lists, so a step gives both the same bits. Use it from one thread at a time.
class WalkMap {
public:
    // Throws Error for a wall or a skin that physics refuses.
    WalkMap(std::vector<Wall> walls, float skin, std::shared_ptr<const detail::Ground> ground = nullptr);

    const std::vector<Wall>& Walls() const { return walls_; }
    float Skin() const { return world_.Settings().contactSkin; }

    // Returns where an avatar is after one input. The move is in thousandths of full speed, and a longer one is cut to
    // full speed.
    Vec2 Step(Vec2 position, const Character& character, std::int32_t moveX, std::int32_t moveY, float seconds) const;

    // Returns where an avatar gets to when it slides along the walls. On a level it also stays on the ground, and takes
    // the ground's height. Elsewhere its height stays as it is.
    Spot Move(Spot from, Vec2 displacement, const Character& character) const;
    // The height of the ground that an avatar at this spot stands on, or would land on. Returns nothing without a
    // level.
    std::optional<float> GroundUnder(const Spot& spot) const;

private:
    std::vector<Wall> walls_;
    PhysicsWorld world_;
    std::shared_ptr<const detail::Ground> ground_;
};

}  // namespace tickroom
