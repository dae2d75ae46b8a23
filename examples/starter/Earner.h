#pragma once

#include <cstdint>

#include "GameServer/Scene/Script.h"

namespace hill {

// A component of the hill.
struct Summit {
    float radius = 0;
};

// A component of each player.
struct Score {
    int carried = 0;
    std::int64_t banked = 0;
};

// Earns points for a player who stands on the hill.
class Earner : public tickroom::Script {
public:
    void Update() override;
};

}  // namespace hill
