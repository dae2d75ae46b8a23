#include "GameServer/Physics/Body.h"

namespace tickroom {

// The bounds on force and mass keep every acceleration finite.
void RequireValid(const Body& body) {
    RequireValid(body.position, "a position");
    RequireBetween(body.rotationDegrees, -1e9F, 1e9F, "a rotation");
    RequireValid(body.velocity, "a velocity");
    RequireBetween(body.force.x, -1e18F, 1e18F, "a force");
    RequireBetween(body.force.y, -1e18F, 1e18F, "a force");
    RequireBetween(body.mass, 1e-6F, 1e12F, "a mass");
    RequireBetween(body.drag, 0, 1e6F, "a drag");
    RequireBetween(body.restitution, 0, 1, "a restitution");
    RequireBetween(body.gravityScale, -1e6F, 1e6F, "a gravity scale");
}

void RequireValid(const Collider& collider) {
    RequireValid(collider.shape);
    RequireBetween(collider.layer, 0, 31, "a layer");
}

}  // namespace tickroom
