#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "GameServer/Physics/Body.h"
#include "GameServer/Physics/Spot.h"
#include "ServerCore/Base/Clock.h"

namespace tickroom {

// A navigation mesh: where the centre of an agent can be, on a map or a level. GameDefinition::BakeMap and BakeLevel
// make one, and any number of rooms share it.
class NavMesh;

// How a mesh is baked and searched. The defaults suit a person, in centimetres.
struct NavSettings {
    // The mesh stays this far from walls and drops.
    float agentRadius = 35;
    // On a 3D level, these three are the lowest ceiling, the highest stair and the steepest ramp that an agent can
    // pass. They have no effect on a map.
    float agentHeight = 180;
    float maxClimb = 45;
    float maxSlopeDegrees = 45;
    // Baking sees nothing finer than this. Zero means a third of agentRadius.
    float cellSize = 0;

    // On a map, only walls on these layers are baked. It has a bit for each layer.
    std::uint32_t blockedBy = kAllLayers;
    // What is baked as a doorway and not as a wall. On a map, these are the classes of objects. On a level, they are
    // how the objects' names begin. A doorway is closed for as long as the scene has a solid static collider in its
    // middle.
    std::vector<std::string> doors;

    // If there are any, only the ground that can be walked to from one of these spots is kept, with all doors open.
    // That leaves out roofs, and the floor inside a pillar.
    std::vector<Spot> reachableFrom;

    // How many polygons the searches of one room may visit in a tick. The agents have this many, and Scene::FindPath
    // has as many again.
    std::size_t nodesPerTick = 2000;
};

// The answer of Scene::FindPath.
struct NavPath {
    enum class Status {
        Complete,
        // The goal cannot be reached, and the path leads as near to it as the search got.
        Partial,
        // The start or the goal is far from any ground.
        OffMesh,
        // This tick's budget, NavSettings::nodesPerTick, is spent. Ask again in the next tick.
        Deferred,
    };

    Status status = Status::OffMesh;
    // The start, each turn and the end. The walk from one to the next is straight.
    std::vector<Spot> corners;
};

// Where Scene::WalkRay was stopped.
struct WalkHit {
    // As far as the walk gets.
    Spot spot;
    // Back toward the open ground. Zero if the walk begins off the mesh.
    Vec2 normal;
};

// What a NavAgent is doing.
enum class AgentStatus : std::uint8_t {
    Idle,     // It has no goal.
    Waiting,  // It waits for its turn to search.
    Moving,
    Arrived,  // It sets off again if its target moves away.
    Blocked,  // It is as near as it can get, and sets off again if a door opens or its target moves.
};

namespace detail {

// A spot on a mesh, and Detour's number for the polygon under it. That is 0 for none.
struct NavPlace {
    std::uint32_t polygon = 0;
    Spot spot;

    static constexpr std::tuple kSavedMembers{&NavPlace::polygon, &NavPlace::spot};
};

// All that an agent remembers from one step to the next, so a checkpoint that has it goes on exactly.
struct AgentRoute {
    AgentStatus status = AgentStatus::Idle;
    Vec2 velocity;
    NavPlace place;
    // Where the agent wants to be, and the nearest place to that.
    Spot destination;
    NavPlace goal;
    Spot goalIsFor;
    // Neighbouring polygons, from the place toward the goal. Empty until a search has been made.
    std::vector<std::uint32_t> corridor;
    // The goal has moved to another polygon, or a door has changed, since the last search.
    bool isStale = false;
    // In the scene's time. It decides whose turn it is.
    Duration searchedAt{-1};

    static constexpr std::tuple kSavedMembers{&AgentRoute::status,      &AgentRoute::velocity, &AgentRoute::place,
                                              &AgentRoute::destination, &AgentRoute::goal,     &AgentRoute::goalIsFor,
                                              &AgentRoute::corridor,    &AgentRoute::isStale,  &AgentRoute::searchedAt};
};

}  // namespace detail
}  // namespace tickroom
