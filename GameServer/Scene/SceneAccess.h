#pragma once

#include <functional>
#include <optional>

#include "GameServer/Scene/Scene.h"

namespace tickroom::detail {

class TickProfiler;

// What a room needs of its scene, and a game does not.
struct SceneAccess {
    // Calls the function for each object that is destroyed from now on: after its last hooks, and while it can still be
    // read. The function must change nothing. An empty one ends the calls.
    static void BeforeEachDespawn(Scene& scene, std::function<void(GameObject)> function);

    // For a scene on a level: a spot that is well on the ground, if there is one within that many radii of an agent.
    static std::optional<Spot> FindFooting(Scene& scene, const Spot& spot, float radii);

    // Runs the function. If that throws, every object that it created is destroyed.
    static void CreateAllOrNothing(Scene& scene, const std::function<void()>& function);
    static TickProfiler& ProfilerOf(Scene& scene);
    // For onlookers. Scene::Physics first catches up with what has moved, and when that happens can change the hash.
    static const PhysicsWorld& PhysicsAsLastSynced(const Scene& scene);
};

}  // namespace tickroom::detail
