#pragma once

#include <cstdint>
#include <vector>

#include "GameServer/Physics/Body.h"

// A collider follows its object's transform, scale included. It belongs to the Rigidbody of its object, or else of the
// nearest ancestor that has one; without any it is static. Collider, in Physics/Body.h, explains isTrigger, layer and
// mask.

namespace tickroom {

// Component: a box, whose centre is at the offset from the object.
struct BoxCollider {
    Vec2 size{100, 100};
    Vec2 offset;
    bool isTrigger = false;
    std::uint8_t layer = 0;
    std::uint32_t mask = kAllLayers;
};

// Component: a circle. Its radius grows with the larger of the transform's two scales.
struct CircleCollider {
    float radius = 50;
    Vec2 offset;
    bool isTrigger = false;
    std::uint8_t layer = 0;
    std::uint32_t mask = kAllLayers;
};

// Component: a solid polygon, which may be concave. If it is not closed, it is a line without width. See Outline.
struct PolygonCollider {
    std::vector<Vec2> points;
    bool isClosed = true;
    bool isTrigger = false;
    std::uint8_t layer = 0;
    std::uint32_t mask = kAllLayers;
};

}  // namespace tickroom
