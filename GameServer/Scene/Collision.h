#pragma once

#include "GameServer/Scene/GameObject.h"

namespace tickroom {

// What a script's collision and trigger hooks are given: a contact as one of its two sides sees it.
struct Collision {
    GameObject other;
    // Scene::Physics has the shapes of these two colliders, for as long as they exist.
    ColliderId otherCollider;
    ColliderId ownCollider;
    Vec2 point;
    // It points out of the other collider, toward this side.
    Vec2 normal;
    float depth = 0;
};

}  // namespace tickroom
