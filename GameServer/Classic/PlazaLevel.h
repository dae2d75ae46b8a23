#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>

#include "GameServer/Classic/ClassicObject.h"
#include "GameServer/Navigation/NavQuery.h"

namespace tickroom {

// Component: what a classic player last stood on.
struct Footing {
    Pose lastSupported;
    float floorHeight = 0;
    double airSeconds = 0;
};

// Checks classic players' moves against a 3D level. The client simulates its own jumps and falls, so only the
// impossible is refused: passing through the level's triangles, and flying. It belongs to one plaza.
class PlazaLevel {
public:
    // A classic pose is the centre of a capsule, about this far above the feet.
    static constexpr float kCentreHeightCm = 92;
    // A player may be this far above the floor that they last stood on, for this long. Then they must come down.
    static constexpr float kHighestCentreCm = 400;
    static constexpr double kLongestJumpSeconds = 2;
    static constexpr double kLeastFallCmPerS = 500;

    explicit PlazaLevel(std::shared_ptr<const NavMesh> mesh) : query_(std::move(mesh)) {}

    // For a pose on flat ground at a height of zero: the same pose on the nearest ground of the level.
    Pose OnGround(Pose pose) const;

    void BeginTick() { nodes_ -= std::min(nodes_, query_.Mesh().Settings().nodesPerTick); }
    // Where a player gets on the way from one pose to the next. The client ignores corrections, so if a wall is in the
    // way, the player takes a step of the same length along a path to the pose that they claim.
    Pose Move(const Pose& from, const Pose& next, const Pose& claimed);
    // Once in each tick, for each player.
    void ApplyGravity(Pose& pose, Footing& footing, double seconds) const;

private:
    bool IsClear(const Pose& from, const Pose& to) const;
    bool CanPass(const Pose& from, const Pose& to) const;
    std::optional<Spot> NextCorner(const Pose& from, const Pose& claimed);

    detail::NavQuery query_;
    // That searches have visited, and that no tick has paid for yet.
    std::size_t nodes_ = 0;
};

}  // namespace tickroom
