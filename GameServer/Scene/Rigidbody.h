#pragma once

#include "GameServer/Physics/Vec2.h"

namespace tickroom {

// Component: lets physics move the object. Body and BodyType, in Physics/Body.h, explain the fields.
struct Rigidbody {
    bool isKinematic = false;
    Vec2 velocity;
    float mass = 1;
    float drag = 0;
    float restitution = 0;
    float gravityScale = 1;
    bool continuous = false;

    // Physics writes these two.
    bool grounded = false;
    Vec2 force;

    // A force acts during the next fixed step. An impulse changes the velocity at once.
    void AddForce(Vec2 more) { force += more; }
    void AddImpulse(Vec2 impulse) {
        if (!isKinematic) velocity += impulse / mass;
    }
};

}  // namespace tickroom
