#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <ostream>
#include <string>

#include "GameServer/Physics/PhysicsWorld.h"
#include "GameServer/Scene/Random.h"
#include "ServerCore/Base/Error.h"

namespace tickroom {

inline void PrintTo(Vec2 v, std::ostream* out) {
    *out << '(' << v.x << ", " << v.y << ')';
}

namespace test {

MATCHER_P2(IsNear, wanted, tolerance, "") {
    return Length(arg - wanted) <= tolerance;
}

inline auto IsAt(float x, float y, float tolerance = 0.01F) {
    return IsNear(Vec2{x, y}, tolerance);
}

inline auto ThrowsError(const std::string& part) {
    return testing::ThrowsMessage<Error>(testing::HasSubstr(part));
}

inline Shape RandomShape(Random& random, float spread, float smallest, float largest) {
    const Vec2 centre{random.Between(-spread, spread), random.Between(-spread, spread)};
    const Vec2 size{random.Between(smallest, largest), random.Between(smallest, largest)};
    if (random.Chance(0.4F)) return Shape::Circle(centre, size.x / 2);
    return Shape::Box(centre, size, random.Chance(0.5F) ? 0 : random.Between(-360.0F, 360.0F));
}

struct Placed {
    BodyId body;
    ColliderId collider;
};

// A body with one collider, at the shape's centre.
inline Placed Place(PhysicsWorld& world, const Shape& shape, Body body = {}, Collider collider = {}) {
    body.position = shape.centre;
    collider.shape = shape.MovedBy(-shape.centre);
    const BodyId id = world.AddBody(body);
    return {id, world.AddCollider(id, collider)};
}

}  // namespace test
}  // namespace tickroom
