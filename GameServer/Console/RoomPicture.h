#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "GameServer/Navigation/Navigation.h"
#include "GameServer/Physics/Outline.h"
#include "GameServer/Room/RoomSight.h"

namespace tickroom::detail {

// A copy of what a room looks like from above. Taking it is all that the room's thread does for the live view. It
// shares only what never changes, so another thread can turn it into JSON.
struct RoomPicture {
    static constexpr std::size_t kMaxThings = 20'000;

    // The page knows these numbers.
    enum Flag : std::uint32_t { Inactive = 1, IsNetworked = 2, IsAvatar = 4, IsScenery = 8 };

    struct Thing {
        Entity entity;
        std::string name{};
        std::string kind{};
        Vec2 position{};
        float rotationDegrees = 0;
        std::uint32_t flags = 0;
    };

    // Each `thing` below is an index into the things.
    struct Collider {
        std::size_t thing;
        bool isTrigger;
        Shape shape;
        // Keeps the shape's outline alive.
        std::shared_ptr<const Outline> outline;
    };

    struct Route {
        std::size_t thing;
        AgentRoute route;
    };

    struct Player {
        PlayerId id;
        std::string name;
        Entity avatar;
    };

    struct View {
        Vec2 centre;
        float radius;
        std::vector<Entity> objects;
    };

    // The viewer is a player whose view to include, or 0.
    static RoomPicture Take(const RoomSight& room, PlayerId viewer);

    std::uint64_t tick = 0;
    Duration tickPeriod{};
    std::shared_ptr<const WalkMap> walls;
    std::shared_ptr<const NavMesh> navMesh;
    std::vector<Thing> things{};
    std::size_t omittedThings = 0;
    // Without the walls, and with the circles by which characters walk.
    std::vector<Collider> colliders{};
    std::vector<Route> routes{};
    std::vector<Player> players{};
    std::optional<View> view{};
};

}  // namespace tickroom::detail
