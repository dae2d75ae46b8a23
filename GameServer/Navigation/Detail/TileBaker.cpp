#include "GameServer/Navigation/Detail/TileBaker.h"

#include <DetourAlloc.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "GameServer/Navigation/Detail/DetourSpace.h"
#include "GameServer/Physics/Collide.h"
#include "ServerCore/Base/Error.h"

namespace tickroom::detail {
namespace {

static_assert(kPlainArea == RC_WALKABLE_AREA);

template <typename T>
using RecastPointer = std::unique_ptr<T, void (*)(T*)>;

template <typename T>
RecastPointer<T> Owning(T* allocated, void (*release)(T*)) {
    if (!allocated) throw std::bad_alloc();
    return {allocated, release};
}

int CellsIn(float length, float cellSize) {
    return static_cast<int>(std::ceil(length / cellSize));
}

// Recast's own test depends on the winding, which mirrored objects and exporters reverse.
bool IsWalkable(const Triangle& triangle, float leastUpright) {
    const Vec2 first = triangle[1].position - triangle[0].position;
    const Vec2 second = triangle[2].position - triangle[0].position;
    const float up = Dot(Perpendicular(first), second);
    const Vec2 sideways =
        second * (triangle[1].height - triangle[0].height) - first * (triangle[2].height - triangle[0].height);
    return up != 0 && std::abs(up) >= leastUpright * std::sqrt(up * up + Dot(sideways, sideways));
}

class TileBaker {
public:
    explicit TileBaker(const NavSource& source)
        : source_(source), settings_(source.settings), cell_(source.CellSize()) {
        const TriangleExtent extent = source.level ? ExtentOf(source.level->All()) : TriangleExtent{};
        // Recast counts a span's top in 13 bits, and the room above it in 8.
        cellHeight_ =
            std::max((extent.highest - extent.lowest + settings_.agentHeight) / 8000, settings_.agentHeight / 64);
        if (cellHeight_ > settings_.agentHeight / 4) {
            throw Error(
                fmt::format("it is {:.0f} units high, which is too much for an agentHeight of {}; check the units",
                            extent.highest - extent.lowest, settings_.agentHeight));
        }
        // The lowest floor then lies in the middle of a cell, and is found exactly.
        bottom_ = extent.lowest - cellHeight_ / 2;
        top_ = extent.highest + settings_.agentHeight;
        heightCells_ = CellsIn(settings_.agentHeight, cellHeight_);
        // Recast takes a slope for a ledge if the cells on its two sides differ by more than the climb.
        const Vec2 slope = Heading(settings_.maxSlopeDegrees);
        climbCells_ = std::max(static_cast<int>(settings_.maxClimb / cellHeight_),
                               CellsIn(2 * cell_ * slope.y / slope.x, cellHeight_) + 1);
        leastUpright_ = slope.x * 0.999F;
        border_ = CellsIn(settings_.agentRadius, cell_) + 3;
        side_ = kCellsInATile + 2 * border_;

        for (std::size_t index = 0; index < source.walls.size(); ++index)
            walls_.Proxies().push_back({source.walls[index].GetBounds(), static_cast<std::uint32_t>(index)});
        walls_.Build();
    }

    // Empty if the tile has no ground.
    std::vector<unsigned char> Bake(int column, int row) {
        const Vec2 corner = source_.GridOrigin() + Vec2{static_cast<float>(column * kCellsInATile - border_),
                                                        static_cast<float>(row * kCellsInATile - border_)} *
                                                       cell_;
        bounds_ = {corner, corner + Vec2{1, 1} * (static_cast<float>(side_) * cell_)};
        const auto surface = Owning(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
        if (!FindSurface(*surface)) return {};
        MarkDoorways(*surface);

        const int smallestIsland = CellsIn(settings_.agentRadius, cell_) * CellsIn(settings_.agentRadius, cell_);
        Require(rcBuildDistanceField(&context_, *surface) &&
                rcBuildRegions(&context_, *surface, border_, smallestIsland, 20 * 20));
        // On a level, a long edge would stray from the height of uneven ground.
        const int longestEdge = source_.level ? CellsIn(16 * settings_.agentRadius, cell_) : 0;
        const auto contours = Owning(rcAllocContourSet(), rcFreeContourSet);
        Require(rcBuildContours(&context_, *surface, 1.1F, longestEdge, *contours));
        if (contours->nconts == 0) return {};
        const auto polygons = Owning(rcAllocPolyMesh(), rcFreePolyMesh);
        Require(rcBuildPolyMesh(&context_, *contours, DT_VERTS_PER_POLYGON, *polygons));
        if (polygons->npolys == 0) return {};
        const auto heights = Owning(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
        // Flat ground needs no finer heights, and Recast 1.5 never returns from a sample distance of 0.
        if (source_.level)
            Require(rcBuildPolyMeshDetail(&context_, *polygons, *surface, 6 * cell_, 3 * cellHeight_, *heights));
        return ToDetourTile(*polygons, *heights, column, row);
    }

private:
    void Require(bool hasSucceeded) const {
        if (hasSucceeded) return;
        throw Error(fmt::format("Recast cannot bake the ground near {:.0f}, {:.0f}; simplify it, or change cellSize",
                                (bounds_.min.x + bounds_.max.x) / 2, (bounds_.min.y + bounds_.max.y) / 2));
    }

    Vec2 CentreOfCell(int x, int y) const {
        return bounds_.min + Vec2{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F} * cell_;
    }

    // Calls found(x, y) for each cell of this tile in which an agent would overlap the shape.
    template <typename Found>
    void ForEachCellNear(const Shape& shape, const Found& found) const {
        const Bounds reach = shape.GetBounds().Grown({settings_.agentRadius, settings_.agentRadius});
        const auto cellAt = [&](float offset) {
            return static_cast<int>(std::clamp(offset / cell_, 0.0F, static_cast<float>(side_ - 1)));
        };
        for (int y = cellAt(reach.min.y - bounds_.min.y); y <= cellAt(reach.max.y - bounds_.min.y); ++y) {
            for (int x = cellAt(reach.min.x - bounds_.min.x); x <= cellAt(reach.max.x - bounds_.min.x); ++x) {
                if (Collide(Shape::Circle(CentreOfCell(x, y), settings_.agentRadius), shape)) found(x, y);
            }
        }
    }

    // Where an agent's centre can be. False if that is nowhere in this tile.
    bool FindSurface(rcCompactHeightfield& surface) {
        const auto solid = Owning(rcAllocHeightfield(), rcFreeHeightField);
        Require(rcCreateHeightfield(&context_, *solid, side_, side_, ToDetour({bounds_.min, bottom_}).data(),
                                    ToDetour({bounds_.max, top_}).data(), cell_, cellHeight_));
        if (!(source_.level ? AddLevel(*solid) : AddFlatGround(*solid))) return false;
        Require(rcBuildCompactHeightfield(&context_, heightCells_, climbCells_, *solid, surface));
        if (source_.level) Require(rcErodeWalkableArea(&context_, CellsIn(settings_.agentRadius, cell_), surface));
        return surface.spanCount > 0;
    }

    // Measuring each cell against the walls is finer than Recast's erosion, and keeps a gap open that an agent just
    // fits.
    bool AddFlatGround(rcHeightfield& solid) {
        std::vector<bool> isBlocked(static_cast<std::size_t>(side_) * side_);
        walls_.Query(bounds_, [&](const Proxy& wall) {
            ForEachCellNear(source_.walls[wall.slot], [&](int x, int y) { isBlocked[y * side_ + x] = true; });
        });
        bool hasGround = false;
        for (int y = 0; y < side_; ++y) {
            for (int x = 0; x < side_; ++x) {
                if (isBlocked[y * side_ + x] || !source_.area.Overlaps(Bounds::Around(CentreOfCell(x, y), {})))
                    continue;
                Require(rcAddSpan(&context_, solid, x, y, 0, 1, kPlainArea, 1));
                hasGround = true;
            }
        }
        return hasGround;
    }

    bool AddLevel(rcHeightfield& solid) {
        const std::vector<std::uint32_t> near = source_.level->Near(bounds_);
        for (const std::uint32_t index : near) {
            const Triangle& triangle = source_.level->All()[index];
            Require(rcRasterizeTriangle(
                &context_, ToDetour(triangle[0]).data(), ToDetour(triangle[1]).data(), ToDetour(triangle[2]).data(),
                IsWalkable(triangle, leastUpright_) ? kPlainArea : RC_NULL_AREA, solid, climbCells_));
        }
        if (near.empty()) return false;
        rcFilterLowHangingWalkableObstacles(&context_, climbCells_, solid);
        rcFilterLedgeSpans(&context_, heightCells_, climbCells_, solid);
        rcFilterWalkableLowHeightSpans(&context_, heightCells_, solid);
        return true;
    }

    void MarkDoorways(rcCompactHeightfield& surface) const {
        for (std::size_t index = 0; index < source_.doorways.size(); ++index) {
            const DoorwaySource& doorway = source_.doorways[index];
            if (!doorway.footprint.GetBounds().Overlaps(bounds_)) continue;
            ForEachCellNear(doorway.footprint, [&](int x, int y) {
                const rcCompactCell& cell = surface.cells[y * side_ + x];
                for (unsigned span = cell.index; span < unsigned{cell.index} + cell.count; ++span) {
                    const float height = bottom_ + (static_cast<float>(surface.spans[span].y) - 0.5F) * cellHeight_;
                    if (surface.areas[span] != RC_NULL_AREA && doorway.IsOnStorey(height, settings_))
                        surface.areas[span] = AreaOfDoorway(index);
                }
            });
        }
    }

    std::vector<unsigned char> ToDetourTile(rcPolyMesh& polygons, rcPolyMeshDetail& heights, int column,
                                            int row) const {
        std::fill_n(polygons.flags, polygons.npolys, kOpenFlag);
        // Recast rounds a floor up to the top of its cell, and lifts the finer heights by one more.
        for (int vertex = 0; vertex < heights.nverts; ++vertex) heights.verts[3 * vertex + 1] -= 1.5F * cellHeight_;

        dtNavMeshCreateParams params{};
        params.verts = polygons.verts;
        params.vertCount = polygons.nverts;
        params.polys = polygons.polys;
        params.polyAreas = polygons.areas;
        params.polyFlags = polygons.flags;
        params.polyCount = polygons.npolys;
        params.nvp = polygons.nvp;
        params.detailMeshes = heights.meshes;
        params.detailVerts = heights.verts;
        params.detailVertsCount = heights.nverts;
        params.detailTris = heights.tris;
        params.detailTriCount = heights.ntris;
        params.walkableHeight = settings_.agentHeight;
        params.walkableRadius = settings_.agentRadius;
        params.walkableClimb = static_cast<float>(climbCells_) * cellHeight_;
        params.tileX = column;
        params.tileY = row;
        std::copy_n(polygons.bmin, 3, params.bmin);
        std::copy_n(polygons.bmax, 3, params.bmax);
        params.bmin[1] -= cellHeight_ / 2;
        params.cs = cell_;
        params.ch = cellHeight_;
        params.buildBvTree = true;

        unsigned char* data = nullptr;
        int sizeBytes = 0;
        Require(dtCreateNavMeshData(&params, &data, &sizeBytes));
        const std::unique_ptr<unsigned char, void (*)(void*)> owned(data, dtFree);
        return {data, data + sizeBytes};
    }

    const NavSource& source_;
    const NavSettings& settings_;
    const float cell_;
    float cellHeight_;
    float bottom_;
    float top_;
    int heightCells_;
    int climbCells_;
    // The least share of a walkable triangle's normal that points up.
    float leastUpright_;
    // A tile is baked with a border of its neighbours' cells, so that their edges agree.
    int border_;
    int side_;
    BoundsTree walls_;
    rcContext context_{false};
    // Of the tile in hand, with its border.
    Bounds bounds_;
};

}  // namespace

NavTiles BakeTiles(const NavSource& source) {
    const Vec2 size = source.area.max - source.GridOrigin();
    const float tileSize = kCellsInATile * source.CellSize();
    TileBaker baker(source);
    NavTiles tiles;
    for (int row = 0; row < CellsIn(size.y, tileSize); ++row) {
        for (int column = 0; column < CellsIn(size.x, tileSize); ++column) {
            if (std::vector<unsigned char> tile = baker.Bake(column, row); !tile.empty())
                tiles.push_back(std::move(tile));
        }
    }
    return tiles;
}

}  // namespace tickroom::detail
