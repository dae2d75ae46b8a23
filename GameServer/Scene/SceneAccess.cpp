#include "GameServer/Scene/SceneAccess.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

#include "GameServer/Scene/Detail/SceneState.h"

namespace tickroom::detail {

void SceneAccess::BeforeEachDespawn(Scene& scene, std::function<void(GameObject)> function) {
    scene.state_->beforeDespawn = std::move(function);
}

std::optional<Spot> SceneAccess::FindFooting(Scene& scene, const Spot& spot, float radii) {
    const NavQuery& query = scene.state_->navigator->Current();
    const std::optional<NavPlace> place = query.Locate(spot, radii * query.Mesh().Settings().agentRadius);
    return place ? std::optional(query.Inside(*place, 0.25F)) : std::nullopt;
}

void SceneAccess::CreateAllOrNothing(Scene& scene, const std::function<void()>& function) {
    ObjectTree& objects = scene.state_->objects;
    const std::uint64_t lastBefore = objects.LastSerial();
    try {
        function();
    } catch (...) {
        for (ObjectRecord* record : objects.Where([&](const ObjectRecord& it) { return it.serial > lastBefore; }))
            objects.Doom(*record);
        throw;
    }
}

TickProfiler& SceneAccess::ProfilerOf(Scene& scene) {
    return scene.state_->profiler;
}

const PhysicsWorld& SceneAccess::PhysicsAsLastSynced(const Scene& scene) {
    return scene.state_->physics.AsLastSynced();
}

}  // namespace tickroom::detail
