#include "GameServer/Navigation/NavMesh.h"

#include <DetourAlloc.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>
#include <fmt/format.h>
#include <sodium/crypto_generichash.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <type_traits>
#include <unordered_set>
#include <utility>
#include <vector>

#include "GameServer/Navigation/Detail/DetourSpace.h"
#include "GameServer/Navigation/Detail/GroundOfMesh.h"
#include "GameServer/Navigation/Detail/TileBaker.h"
#include "GameServer/Physics/Collide.h"
#include "ServerCore/Base/Error.h"

namespace tickroom {

static_assert(std::is_same_v<dtPolyRef, std::uint32_t>, "Detour must be built without DT_POLYREF64");

NavMesh::NavMesh(const detail::NavSource& source, detail::NavTiles tiles)
    : settings_(source.settings),
      area_(source.area),
      origin_(source.GridOrigin()),
      cellSize_(source.CellSize()),
      tiles_(std::move(tiles)),
      level_(source.level) {
    if (tiles_.empty()) throw Error("it has no ground on which an agent fits; check the units and the up axis");
    for (const std::vector<unsigned char>& tile : tiles_) {
        dtMeshHeader header{};
        std::memcpy(&header, tile.data(), sizeof header);
        polygonCount_ += header.polyCount;
        mostPolygonsInATile_ = std::max(mostPolygonsInATile_, header.polyCount);
    }
    detour_ = MakeDetourMesh();
    if (!settings_.reachableFrom.empty()) FindUnreachable();

    std::vector<Spot> corners;
    for (const std::vector<Spot>& polygon : Polygons()) corners.insert(corners.end(), polygon.begin(), polygon.end());
    detail::NavDigest digest{};
    crypto_generichash(digest.data(), digest.size(), reinterpret_cast<const unsigned char*>(corners.data()),
                       corners.size() * sizeof(Spot), nullptr, 0);
    std::memcpy(&fingerprint_, digest.data(), sizeof fingerprint_);

    FindDoorways(source);
    if (level_) ground_ = detail::GroundOfMesh(*detour_, settings_.agentHeight);
}

std::shared_ptr<dtNavMesh> NavMesh::MakeDetourMesh() const {
    const std::shared_ptr<dtNavMesh> mesh(dtAllocNavMesh(), dtFreeNavMesh);
    if (!mesh) throw std::bad_alloc();
    const float tileSize = detail::kCellsInATile * cellSize_;
    const dtNavMeshParams params{
        {origin_.x, 0, origin_.y}, tileSize, tileSize, static_cast<int>(tiles_.size()), mostPolygonsInATile_};
    const auto require = [](dtStatus status) {
        if (dtStatusDetail(status, DT_OUT_OF_MEMORY)) throw std::bad_alloc();
        if (dtStatusFailed(status))
            throw Error("it has more tiles and polygons than Detour can number; raise cellSize");
    };
    require(mesh->init(&params));
    for (const std::vector<unsigned char>& tile : tiles_) {
        // Detour links the tiles by writing into them.
        auto* copy = static_cast<unsigned char*>(dtAlloc(tile.size(), DT_ALLOC_PERM));
        if (!copy) throw std::bad_alloc();
        std::ranges::copy(tile, copy);
        const dtStatus status = mesh->addTile(copy, static_cast<int>(tile.size()), DT_TILE_FREE_DATA, 0, nullptr);
        if (dtStatusFailed(status)) dtFree(copy);
        require(status);
    }
    for (const std::uint32_t polygon : unreachable_) mesh->setPolyFlags(polygon, 0);
    return mesh;
}

void NavMesh::FindUnreachable() {
    const std::unique_ptr<dtNavMeshQuery, void (*)(dtNavMeshQuery*)> query(dtAllocNavMeshQuery(), dtFreeNavMeshQuery);
    if (!query || dtStatusFailed(query->init(detour_.get(), 64))) throw std::bad_alloc();
    const dtQueryFilter anyPolygon;
    const auto reach = detail::ToDetour({Vec2{2, 2} * settings_.agentRadius, settings_.agentHeight});
    std::vector<dtPolyRef> frontier;
    for (const Spot& spot : settings_.reachableFrom) {
        query->findNearestPoly(detail::ToDetour({spot.position, level_ ? spot.height : 0}).data(), reach.data(),
                               &anyPolygon, &frontier.emplace_back(), nullptr);
        if (frontier.back() == 0) {
            throw Error(fmt::format("it has no ground at {}, {} and a height of {}, which is in reachableFrom",
                                    spot.position.x, spot.position.y, spot.height));
        }
    }
    std::unordered_set<dtPolyRef> reached(frontier.begin(), frontier.end());
    while (!frontier.empty()) {
        const dtMeshTile* tile = nullptr;
        const dtPoly* polygon = nullptr;
        detour_->getTileAndPolyByRefUnsafe(frontier.back(), &tile, &polygon);
        frontier.pop_back();
        for (unsigned link = polygon->firstLink; link != DT_NULL_LINK; link = tile->links[link].next) {
            if (reached.insert(tile->links[link].ref).second) frontier.push_back(tile->links[link].ref);
        }
    }
    detail::ForEachPolygon(*detour_, [&](dtPolyRef number, const dtMeshTile&, const dtPoly&) {
        if (!reached.contains(number)) unreachable_.push_back(number);
    });
    detour_ = MakeDetourMesh();
}

std::vector<std::vector<Spot>> NavMesh::Polygons() const {
    std::vector<std::vector<Spot>> polygons;
    detail::ForEachPolygon(*detour_, [&](dtPolyRef, const dtMeshTile& tile, const dtPoly& polygon) {
        polygons.push_back(detail::CornersOf(tile, polygon));
    });
    return polygons;
}

void NavMesh::FindDoorways(const detail::NavSource& source) {
    for (const detail::DoorwaySource& doorway : source.doorways)
        doorways_.push_back({.centre = doorway.footprint.centre});
    detail::ForEachPolygon(*detour_, [&](dtPolyRef number, const dtMeshTile& tile, const dtPoly& polygon) {
        if (polygon.getArea() == detail::kPlainArea) return;
        const Spot middle = detail::MiddleOf(tile, polygon);
        const Shape agent = Shape::Circle(middle.position, settings_.agentRadius + 2 * cellSize_);
        for (std::size_t index = 0; index < doorways_.size(); ++index) {
            const detail::DoorwaySource& doorway = source.doorways[index];
            if (detail::AreaOfDoorway(index) == polygon.getArea() && doorway.IsOnStorey(middle.height, settings_) &&
                Collide(agent, doorway.footprint)) {
                doorways_[index].polygons.push_back(number);
            }
        }
    });
}

}  // namespace tickroom
