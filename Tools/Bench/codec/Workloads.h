#pragma once

#include <functional>
#include <random>

#include "GameServer/Scene/Scene.h"

// The three movements of StinkySteak's unity-netcode-benchmark, for which other engines have published their bytes.
// There y is up; here that is the height.

namespace bench {

// Where a wanderer looks, in degrees. A transform's own rotation is sent too coarsely for this workload.
struct Facing {
    float yaw = 0;
    float pitch = 0;
};

// Moves one object to where it is after so many seconds. It is called once in each tick.
using Movement = std::function<void(tickroom::GameObject object, double seconds)>;

Movement MoveY(std::mt19937& random);
Movement AllAxes(std::mt19937& random);
Movement Wander(std::mt19937& random);

}  // namespace bench
