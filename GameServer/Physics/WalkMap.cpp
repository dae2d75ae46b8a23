#include "GameServer/Physics/WalkMap.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "GameServer/Physics/Ground.h"
#include "GameServer/Physics/StepFunction.h"

namespace tickroom {

WalkMap::WalkMap(std::vector<Wall> walls, float skin, std::shared_ptr<const detail::Ground> ground)
    : walls_(std::move(walls)), world_({.contactSkin = skin}), ground_(std::move(ground)) {
    const BodyId body = world_.AddBody({});
    for (const Wall& wall : walls_) world_.AddCollider(body, {.shape = wall.shape, .layer = wall.layer});
    // A step sorts them into a tree.
    world_.Step(0);
}

Vec2 WalkMap::Step(Vec2 position, const Character& character, std::int32_t moveX, std::int32_t moveY,
                   float seconds) const {
    return Move({position}, detail::MoveOf(moveX, moveY) * (character.speed * seconds), character).position;
}

Spot WalkMap::Move(Spot from, Vec2 displacement, const Character& character) const {
    if (displacement != Vec2{}) {
        const Shape body = Shape::Circle(from.position, character.radius);
        displacement = world_.SlideOnly(body, displacement, {.mask = character.blockedBy}).displacement;
    }
    if (const std::optional<float> height = GroundUnder(from))
        return ground_->Slide({from.position, *height}, displacement);
    return {from.position + displacement, from.height};
}

std::optional<float> WalkMap::GroundUnder(const Spot& spot) const {
    return ground_ ? ground_->HeightUnder(spot) : std::nullopt;
}

}  // namespace tickroom
