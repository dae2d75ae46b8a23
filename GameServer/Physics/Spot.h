#pragma once

#include <tuple>

#include "GameServer/Physics/Vec2.h"

namespace tickroom {

// A point in three dimensions: where it is on the ground plane, and how high.
struct Spot {
    Vec2 position;
    float height = 0;

    bool operator==(const Spot&) const = default;

    static constexpr std::tuple kSavedMembers{&Spot::position, &Spot::height};
};

}  // namespace tickroom
