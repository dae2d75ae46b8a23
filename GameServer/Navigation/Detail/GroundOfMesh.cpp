#include "GameServer/Navigation/Detail/GroundOfMesh.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "GameServer/Navigation/Detail/DetourSpace.h"
#include "ServerCore/Base/Error.h"

namespace tickroom::detail {
namespace {

// Detour gives the part of an edge that a link covers in 255ths, rounded down.
constexpr int kWholeEdge = 255;
constexpr int kLinkRounding = 2;

Spot PartWay(const Spot& from, const Spot& to, int steps) {
    if (steps == kWholeEdge) return to;
    const float share = static_cast<float>(steps) / kWholeEdge;
    return {from.position + (to.position - from.position) * share, from.height + (to.height - from.height) * share};
}

void AddFloors(const dtMeshTile& tile, const dtPoly& polygon, std::vector<Triangle>& floors) {
    const dtPolyDetail& detail = tile.detailMeshes[&polygon - tile.polys];
    // The first of a detail mesh's vertices are the polygon's own.
    const auto vertex = [&](std::size_t index) {
        return FromDetour(index < polygon.vertCount
                              ? &tile.verts[std::size_t{3} * polygon.verts[index]]
                              : &tile.detailVerts[3 * (detail.vertBase + index - polygon.vertCount)]);
    };
    for (std::size_t index = 0; index < detail.triCount; ++index) {
        const unsigned char* corners = &tile.detailTris[4 * (detail.triBase + index)];
        floors.push_back({vertex(corners[0]), vertex(corners[1]), vertex(corners[2])});
    }
}

// Within a tile an edge has one neighbour or none. At a tile's border, several may each cover a part of it.
void AddLedges(const dtMeshTile& tile, const dtPoly& polygon, std::vector<Ground::Ledge>& ledges) {
    const std::vector<Spot> corners = CornersOf(tile, polygon);
    for (std::size_t edge = 0; edge < corners.size(); ++edge) {
        if (polygon.neis[edge] != 0 && (polygon.neis[edge] & DT_EXT_LINK) == 0) continue;
        std::vector<std::pair<int, int>> covered{{kWholeEdge, kWholeEdge}};
        for (unsigned link = polygon.firstLink; link != DT_NULL_LINK; link = tile.links[link].next) {
            if (tile.links[link].edge == edge) covered.emplace_back(tile.links[link].bmin, tile.links[link].bmax);
        }
        std::ranges::sort(covered);
        const Spot& from = corners[edge];
        const Spot& to = corners[(edge + 1) % corners.size()];
        int reached = 0;
        for (const auto& [begin, end] : covered) {
            if (begin > reached + kLinkRounding)
                ledges.push_back({PartWay(from, to, reached), PartWay(from, to, begin)});
            reached = std::max(reached, end);
        }
    }
}

}  // namespace

std::vector<Spot> CornersOf(const dtMeshTile& tile, const dtPoly& polygon) {
    std::vector<Spot> corners(polygon.vertCount);
    for (std::size_t index = 0; index < corners.size(); ++index)
        corners[index] = FromDetour(&tile.verts[std::size_t{3} * polygon.verts[index]]);
    return corners;
}

Spot MiddleOf(const dtMeshTile& tile, const dtPoly& polygon) {
    Spot sum;
    for (const Spot& corner : CornersOf(tile, polygon))
        sum = {sum.position + corner.position, sum.height + corner.height};
    const auto count = static_cast<float>(polygon.vertCount);
    return {sum.position / count, sum.height / count};
}

std::shared_ptr<const Ground> GroundOfMesh(const dtNavMesh& mesh, float clearance) {
    std::vector<Triangle> floors;
    std::vector<Ground::Ledge> ledges;
    ForEachPolygon(mesh, [&](dtPolyRef, const dtMeshTile& tile, const dtPoly& polygon) {
        AddFloors(tile, polygon, floors);
        AddLedges(tile, polygon, ledges);
    });
    if (floors.size() > Ground::kMaxFloors) {
        throw Error(fmt::format("its ground has {} triangles, and the limit is {}; raise cellSize", floors.size(),
                                Ground::kMaxFloors));
    }
    return std::make_shared<Ground>(std::move(floors), std::move(ledges), clearance);
}

}  // namespace tickroom::detail
