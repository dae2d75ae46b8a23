#pragma once

#include "GameServer/Scene/GameObject.h"

namespace tickroom {

// A contact as one of its two sides sees it.
struct Collision {
    GameObject other;
    // Scene::Physics has their shapes, for as long as they exist.
    ColliderId otherCollider;
    ColliderId ownCollider;
    Vec2 point;
    // Out of the other, toward this side.
    Vec2 normal;
    float depth = 0;
};

}  // namespace tickroom
