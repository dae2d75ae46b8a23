#pragma once

#include "GameServer/Physics/Vec2.h"

namespace tickroom {

// Lets physics move the object. See Body for the fields.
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

    // For the next fixed step.
    void AddForce(Vec2 more) { force += more; }
    void AddImpulse(Vec2 impulse) {
        if (!isKinematic) velocity += impulse / mass;
    }
};

}  // namespace tickroom
