#include "GameServer/Navigation/NavQuery.h"

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>
#include <DetourNode.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "GameServer/Navigation/Detail/DetourSpace.h"
#include "GameServer/Navigation/Detail/GroundOfMesh.h"

namespace tickroom::detail {
namespace {

// In agents' radii.
constexpr float kNearMesh = 2;
constexpr float kStillOnMesh = 16;

}  // namespace

NavQuery::NavQuery(std::shared_ptr<const NavMesh> mesh)
    : mesh_(std::move(mesh)),
      ownDetour_(mesh_->Doorways().empty() ? nullptr : mesh_->MakeDetourMesh()),
      filter_(std::make_unique<dtQueryFilter>()),
      query_(dtAllocNavMeshQuery(), dtFreeNavMeshQuery),
      polygons_(std::min(mesh_->PolygonCount() + 1, kMaxCorridor)) {
    filter_->setIncludeFlags(kOpenFlag);
    // A polygon at a tile's border may get a node for each side that it is entered from.
    const std::size_t nodes = std::min(2 * mesh_->PolygonCount() + 64, kMaxNodes);
    if (!query_ ||
        dtStatusFailed(query_->init(ownDetour_ ? ownDetour_.get() : &mesh_->Detour(), static_cast<int>(nodes))))
        throw std::bad_alloc();
}

NavQuery::~NavQuery() = default;

void NavQuery::CloseDoorways(const std::vector<std::uint32_t>& indices) {
    for (const NavMesh::Doorway& doorway : mesh_->Doorways()) {
        for (const std::uint32_t polygon : doorway.polygons) ownDetour_->setPolyFlags(polygon, kOpenFlag);
    }
    for (const std::uint32_t index : indices) {
        for (const std::uint32_t polygon : mesh_->Doorways()[index].polygons)
            ownDetour_->setPolyFlags(polygon, kClosedFlag);
    }
}

bool NavQuery::IsOpen(std::uint32_t polygon) const {
    return query_->isValidPolyRef(polygon, filter_.get());
}

std::optional<NavPlace> NavQuery::Locate(Spot spot, float maxDistance) const {
    if (!mesh_->Level()) spot.height = 0;
    if (!(std::abs(spot.position.x) <= kMaxCoordinate && std::abs(spot.position.y) <= kMaxCoordinate &&
          std::abs(spot.height) <= kMaxCoordinate)) {
        return std::nullopt;
    }
    // A search costs as much as the ground that it covers, and most spots are on the mesh or next to it.
    const NavSettings& settings = mesh_->Settings();
    // Detour looks at every place for a tile within reach, so a spot far outside is searched from the mesh's rim.
    const Bounds& area = mesh_->Area();
    const Spot onRim{
        {std::clamp(spot.position.x, area.min.x, area.max.x), std::clamp(spot.position.y, area.min.y, area.max.y)},
        spot.height};
    const float across = std::max(area.max.x - area.min.x, area.max.y - area.min.y);
    if (Length(onRim.position - spot.position) > maxDistance) return std::nullopt;
    for (float reach = std::min(kNearMesh * settings.agentRadius, maxDistance);;
         reach = std::min(4 * reach, maxDistance)) {
        const DetourPoint extents =
            ToDetour({Vec2{1, 1} * std::min(reach, across), std::max(reach, settings.agentHeight)});
        NavPlace place;
        DetourPoint nearest{};
        query_->findNearestPoly(ToDetour(onRim).data(), extents.data(), filter_.get(), &place.polygon, nearest.data());
        place.spot = FromDetour(nearest.data());
        if (!mesh_->Level()) place.spot.height = 0;
        if (place.polygon != 0 && Length(place.spot.position - onRim.position) <= reach)
            return Length(place.spot.position - spot.position) <= maxDistance ? std::optional(place) : std::nullopt;
        if (reach >= maxDistance) return std::nullopt;
    }
}

std::optional<NavPlace> NavQuery::Locate(const Spot& spot) const {
    return Locate(spot, kStillOnMesh * mesh_->Settings().agentRadius);
}

Spot NavQuery::Inside(const NavPlace& place, float radii) const {
    const dtMeshTile* tile = nullptr;
    const dtPoly* polygon = nullptr;
    if (dtStatusFailed(mesh_->Detour().getTileAndPolyByRef(place.polygon, &tile, &polygon))) return place.spot;
    const Vec2 inward = MiddleOf(*tile, *polygon).position - place.spot.position;
    const Vec2 step = Normalized(inward) * std::min(Length(inward), radii * mesh_->Settings().agentRadius);
    return OnPolygon(place.polygon, {place.spot.position + step, place.spot.height});
}

std::size_t NavQuery::Search(const NavPlace& start, const NavPlace& goal, std::vector<std::uint32_t>& corridor) {
    // Detour returns from a search within one polygon without clearing its nodes.
    if (start.polygon == goal.polygon) {
        corridor = {start.polygon};
        return 1;
    }
    int count = 0;
    const dtStatus status =
        query_->findPath(start.polygon, goal.polygon, ToDetour(start.spot).data(), ToDetour(goal.spot).data(),
                         filter_.get(), polygons_.data(), &count, static_cast<int>(polygons_.size()));
    if (dtStatusFailed(status) || count == 0) {
        corridor = {start.polygon};
        return 1;
    }
    corridor.assign(polygons_.begin(), polygons_.begin() + count);
    return query_->getNodePool()->getNodeCount();
}

std::pair<std::size_t, bool> NavQuery::FindCorners(const Spot& start, const Spot& goal,
                                                   std::span<const std::uint32_t> corridor, std::span<Spot> corners,
                                                   bool atEveryEdge) {
    points_.resize(std::max(points_.size(), 3 * corners.size()));
    pointFlags_.resize(std::max(pointFlags_.size(), corners.size()));
    int count = 0;
    query_->findStraightPath(ToDetour(start).data(), ToDetour(goal).data(), corridor.data(),
                             static_cast<int>(corridor.size()), points_.data(), pointFlags_.data(), nullptr, &count,
                             static_cast<int>(corners.size()), atEveryEdge ? DT_STRAIGHTPATH_ALL_CROSSINGS : 0);
    const auto found = static_cast<std::size_t>(count);
    for (std::size_t index = 0; index < found; ++index) corners[index] = FromDetour(&points_[3 * index]);
    return {found, found > 0 && (found < corners.size() || (pointFlags_[found - 1] & DT_STRAIGHTPATH_END) != 0)};
}

std::optional<NavQuery::Slid> NavQuery::Slide(const NavPlace& from, Vec2 to) {
    DetourPoint end{};
    int count = 0;
    const dtStatus status =
        query_->moveAlongSurface(from.polygon, ToDetour(from.spot).data(), ToDetour({to, from.spot.height}).data(),
                                 filter_.get(), end.data(), visited_.data(), &count, static_cast<int>(visited_.size()));
    if (dtStatusFailed(status) || dtStatusDetail(status, DT_BUFFER_TOO_SMALL) || count == 0) return std::nullopt;
    const std::uint32_t polygon = visited_[count - 1];
    return Slid{{polygon, OnPolygon(polygon, FromDetour(end.data()))}, std::span(visited_).subspan(1, count - 1)};
}

std::optional<WalkHit> NavQuery::Raycast(const NavPlace& from, Vec2 to) {
    float share = 0;
    DetourPoint normal{};
    int count = 0;
    query_->raycast(from.polygon, ToDetour(from.spot).data(), ToDetour({to, from.spot.height}).data(), filter_.get(),
                    &share, normal.data(), polygons_.data(), &count, static_cast<int>(polygons_.size()));
    if (share > 1) return std::nullopt;
    const Spot end{from.spot.position + (to - from.spot.position) * share, from.spot.height};
    return WalkHit{OnPolygon(count > 0 ? polygons_[count - 1] : from.polygon, end), FromDetour(normal.data()).position};
}

Spot NavQuery::OnPolygon(std::uint32_t polygon, const Spot& spot) const {
    if (!mesh_->Level()) return {spot.position, 0};
    DetourPoint nearest = ToDetour(spot);
    query_->closestPointOnPoly(polygon, ToDetour(spot).data(), nearest.data(), nullptr);
    return {spot.position, nearest[1]};
}

}  // namespace tickroom::detail
