#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "GameServer/Ecs/Query.h"
#include "GameServer/Navigation/Avoidance.h"
#include "GameServer/Navigation/RouteKeeper.h"
#include "GameServer/Scene/NavAgent.h"
#include "GameServer/Scene/ObjectRecord.h"

namespace tickroom::detail {

// Singleton: what navigation carries from one tick to the next, apart from the agents.
struct NavigationState {
    // Of the mesh to which the agents' polygons belong.
    std::uint64_t meshFingerprint = 0;
    // The nodes that have been visited and that no tick has paid for yet. A search is never cut short to save nodes: it
    // may overdraw, and later ticks then search less.
    std::uint64_t scriptNodes = 0;
    std::uint64_t agentNodes = 0;
    // As the agents last saw them.
    std::vector<std::uint32_t> closedDoorways;
};

// A scene's navigation: it keeps the mesh's doorways like the scene's walls, shares out the searches, and moves agents.
class Navigator {
public:
    Navigator(SceneState& scene, std::shared_ptr<const NavMesh> mesh);

    // With the doorways as they are now.
    NavQuery& Current();

    void BeginTick();
    NavPath FindPath(const Spot& from, const Spot& to);
    // In each fixed step, before physics.
    void MoveAgents(float seconds);

private:
    struct Agent {
        Entity entity;
        NavAgent* component;
        const ObjectLink* link;
        Spot actual;
        bool isPushedByPhysics;
    };

    NavigationState& State();
    std::optional<Spot> SpotOf(Entity entity) const;
    void GatherAgents();
    void FollowGoal(Agent& agent);
    void SearchInTurn();
    void Move(const Agent& agent, Vec2 step, Vec2 facing, float seconds);

    SceneState& scene_;
    NavQuery query_;
    RouteKeeper routes_{query_};
    Avoidance avoidance_;
    std::optional<std::uint64_t> wallRevision_;
    std::vector<std::uint32_t> closedDoorways_;

    Query<NavAgent, const Transform, Optional<const ObjectLink>, Optional<const Rigidbody>, Without<Inactive>,
          Without<Disabled<NavAgent>>>
        agentQuery_;
    // For one step, in which no component moves in memory.
    std::vector<Agent> agents_;
    // When each last searched, and its index among the agents.
    std::vector<std::pair<Duration, std::uint32_t>> searchers_;
};

}  // namespace tickroom::detail
