#pragma once

#include "GameServer/Game/SampleGame.h"

namespace sample {

// Whatever has it also has an Animator with a state "Dead".
struct Health {
    int points = 100;
    int most = 100;
};

bool IsAlive(GameObject object);
void Hurt(GameObject target, int damage);

// A projectile that sweeps its path.
void ThrowFireball(GameObject thrower, float degrees);
// An instant shot, at the monsters as the shooter saw them.
void FireBeam(GameObject shooter, float degrees);

}  // namespace sample
