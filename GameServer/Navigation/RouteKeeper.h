#pragma once

#include <cstddef>

#include "GameServer/Navigation/NavQuery.h"

namespace tickroom::detail {

// Keeps an agent's corridor joined to the agent and to its goal while both move, which is far cheaper than a search.
// The corridor that this gives grows longer than it need be, so it is searched again now and then.
class RouteKeeper {
public:
    explicit RouteKeeper(NavQuery& query) : query_(query), radius_(query.Mesh().Settings().agentRadius) {}

    // Physics or a script may have moved the agent since its last step. The place has no polygon if it is off the mesh.
    void FollowAgent(AgentRoute& route, const Spot& actual);
    // The same for the goal, which follows the destination.
    void FollowDestination(AgentRoute& route);
    // After a door has opened or closed.
    void CutAtClosedDoors(AgentRoute& route) const;

    static bool WantsSearch(const AgentRoute& route, Duration now);
    // Returns how many nodes it took.
    std::size_t Search(AgentRoute& route, Duration now);

    // Sets the status, and returns the straight way that the agent should go in this step.
    Vec2 Steer(AgentRoute& route, float stepLength, float stopDistance);
    // Moves the place as far as the mesh allows.
    void Advance(AgentRoute& route, Vec2 displacement);

private:
    // Whether two spots are so near that whatever was at one has walked to the other, and was not put there.
    bool IsWithin(const Spot& first, const Spot& second, float radii) const;
    void SlideAgent(AgentRoute& route, Vec2 to);

    NavQuery& query_;
    const float radius_;
};

}  // namespace tickroom::detail
