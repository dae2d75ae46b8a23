#pragma once

#include <cstdint>
#include <vector>

#include "GameServer/Physics/Body.h"

// A collider follows its object's transform, scale included. It belongs to the Rigidbody of its object, or else of the
// nearest ancestor that has one; without any it is static. See Collider for the last three fields.

namespace tickroom {

struct BoxCollider {
    Vec2 size{100, 100};
    Vec2 offset;
    bool isTrigger = false;
    std::uint8_t layer = 0;
    std::uint32_t mask = kAllLayers;
};

// It grows with the larger of the two scales.
struct CircleCollider {
    float radius = 50;
    Vec2 offset;
    bool isTrigger = false;
    std::uint8_t layer = 0;
    std::uint32_t mask = kAllLayers;
};

// A solid polygon, which may be concave. If it is not closed, it is a line without width. See Outline.
struct PolygonCollider {
    std::vector<Vec2> points;
    bool isClosed = true;
    bool isTrigger = false;
    std::uint8_t layer = 0;
    std::uint32_t mask = kAllLayers;
};

}  // namespace tickroom
