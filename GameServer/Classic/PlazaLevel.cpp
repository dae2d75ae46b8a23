#include "GameServer/Classic/PlazaLevel.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace tickroom {
namespace {

Spot CentreOf(const Pose& pose) {
    return {{pose.x, pose.y}, pose.z};
}

Spot FeetOf(const Pose& pose) {
    return {{pose.x, pose.y}, pose.z - PlazaLevel::kCentreHeightCm};
}

Pose MovedTo(Pose pose, const Spot& centre) {
    pose.x = centre.position.x;
    pose.y = centre.position.y;
    pose.z = centre.height;
    return pose;
}

}  // namespace

Pose PlazaLevel::OnGround(Pose pose) const {
    const std::optional<detail::NavPlace> place = query_.Locate(FeetOf(pose), kMaxCoordinate);
    return place ? MovedTo(pose, {place->spot.position, place->spot.height + pose.z}) : pose;
}

bool PlazaLevel::IsClear(const Pose& from, const Pose& to) const {
    return !query_.Mesh().Level()->Blocks(CentreOf(from), CentreOf(to));
}

bool PlazaLevel::CanPass(const Pose& from, const Pose& to) const {
    if (IsClear(from, to)) return true;
    // Reports are far apart, so the line between two may cut the edge of what the player has jumped onto or off.
    const float top = std::max(from.z, to.z);
    const Pose overStart = MovedTo(to, {CentreOf(from).position, top});
    const Pose overEnd = MovedTo(to, {CentreOf(to).position, top});
    return IsClear(from, overStart) && IsClear(overStart, overEnd) && IsClear(overEnd, to);
}

Pose PlazaLevel::Move(const Pose& from, const Pose& next, const Pose& claimed) {
    const bool canStep = CanPass(from, next);
    if (canStep && (next == claimed || CanPass(from, claimed))) return next;

    if (const std::optional<Spot> corner = NextCorner(from, claimed)) {
        const Vec2 way = corner->position - CentreOf(from).position;
        const float share = std::min(Length(CentreOf(next).position - CentreOf(from).position) / Length(way), 1.0F);
        const Pose detour = MovedTo(next, {CentreOf(from).position + way * share,
                                           from.z + (corner->height + kCentreHeightCm - from.z) * share});
        if (IsClear(from, detour)) return detour;
    }
    return canStep ? next : MovedTo(next, CentreOf(from));
}

std::optional<Spot> PlazaLevel::NextCorner(const Pose& from, const Pose& claimed) {
    if (nodes_ >= query_.Mesh().Settings().nodesPerTick) return std::nullopt;
    const std::optional<detail::NavPlace> start = query_.Locate(FeetOf(from));
    const std::optional<detail::NavPlace> goal = query_.Locate(FeetOf(claimed));
    if (!start || !goal) return std::nullopt;
    std::vector<std::uint32_t> corridor;
    nodes_ += query_.Search(*start, *goal, corridor);
    if (corridor.back() != goal->polygon) return std::nullopt;

    // A straight walk may go up one ramp and down the next, so each polygon's edge counts as a corner.
    std::array<Spot, 8> corners;
    const std::size_t count = query_.FindCorners(start->spot, goal->spot, corridor, corners, true).first;
    for (std::size_t index = 1; index < count; ++index) {
        if (Length(corners[index].position - CentreOf(from).position) > 1) return corners[index];
    }
    return std::nullopt;
}

void PlazaLevel::ApplyGravity(Pose& pose, Footing& footing, double seconds) const {
    const std::optional<float> floor = query_.Mesh().Level()->HeightBelow(CentreOf(pose));
    if (floor && pose.z - *floor <= kHighestCentreCm) {
        footing = {pose, *floor};
        return;
    }
    footing.airSeconds += seconds;
    const double fallingSeconds = std::max(footing.airSeconds - kLongestJumpSeconds, 0.0);
    if (!floor && fallingSeconds > 0) {
        pose = MovedTo(pose, CentreOf(footing.lastSupported));
        return;
    }
    const auto ceiling = static_cast<float>(footing.floorHeight + kHighestCentreCm - fallingSeconds * kLeastFallCmPerS);
    pose.z = std::min(pose.z, floor ? std::max(ceiling, *floor + kHighestCentreCm) : ceiling);
}

}  // namespace tickroom
