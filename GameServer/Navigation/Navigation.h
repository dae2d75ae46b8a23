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

// Where the centre of an agent can be, on a map or a level. GameDefinition bakes one, and any number of rooms share it.
class NavMesh;

// The defaults are for a person, in centimetres.
struct NavSettings {
    // The mesh stays this far from walls and drops.
    float agentRadius = 35;
    // These three matter only on a 3D level.
    float agentHeight = 180;
    float maxClimb = 45;
    float maxSlopeDegrees = 45;
    // Baking sees nothing finer than this. Zero for a third of the radius.
    float cellSize = 0;

    // On a map: the layers of the walls that count.
    std::uint32_t blockedBy = kAllLayers;
    // What is baked as a doorway and not as a wall: on a map, objects of these classes; on a level, objects whose names
    // begin so. A doorway is closed for as long as the scene has a solid static collider in its middle.
    std::vector<std::string> doors;

    // If there are any, only the ground that can be walked to from one of these spots is kept, with all doors open.
    // That leaves out roofs, and the floor inside a pillar.
    std::vector<Spot> reachableFrom;

    // How many nodes the searches of one room may visit in a tick. Agents and Scene::FindPath have this many each.
    std::size_t nodesPerTick = 2000;
};

struct NavPath {
    enum class Status {
        Complete,
        // The goal cannot be reached, and the path leads as near to it as the search got.
        Partial,
        // The start or the goal is far from any ground.
        OffMesh,
        // This tick's nodes are spent. Ask again in the next.
        Deferred,
    };

    Status status = Status::OffMesh;
    // From the start to the end, with a straight walk between each two.
    std::vector<Spot> corners;
};

struct WalkHit {
    // As far as the walk gets.
    Spot spot;
    // Back toward the open ground. Zero if the walk begins off the mesh.
    Vec2 normal;
};

enum class AgentStatus : std::uint8_t {
    Idle,     // It has no goal.
    Waiting,  // for its turn to search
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
