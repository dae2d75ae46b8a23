#pragma once

#include "GameServer/Ecs/Entity.h"
#include "GameServer/Navigation/Navigation.h"

namespace tickroom {

// Component: walks its object to a goal on the room's navigation mesh, in each fixed step, and steps round other
// agents. With a Rigidbody that is not kinematic, it sets the velocity, and physics moves the object. Otherwise it
// moves the Transform. It turns the object to face the way, and on a level gives it the ground's height.
struct NavAgent {
    // Follows the object until Stop is called or the object is destroyed.
    void Follow(Entity object) {
        target = object;
        SetOff();
    }
    void GoTo(const Spot& spot) {
        target = {};
        route.destination = spot;
        SetOff();
    }
    // An agent without a goal leaves its object alone, and others step round it.
    void Stop() {
        target = {};
        route.status = AgentStatus::Idle;
    }

    // These two are as of the last fixed step.
    AgentStatus Status() const { return route.status; }
    Vec2 Velocity() const { return route.velocity; }

    // In units a second.
    float speed = 300;
    // How much room it leaves to other agents. With 0, it walks through them and they through it.
    float radius = 30;
    // It stops this far short of its goal.
    float stopDistance = 0;

    Entity target{};
    // For the engine's own use.
    detail::AgentRoute route{};

private:
    void SetOff() {
        if (route.status == AgentStatus::Idle) route.status = AgentStatus::Waiting;
    }
};

}  // namespace tickroom
