#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "GameServer/Navigation/NavSource.h"
#include "GameServer/Physics/Ground.h"

class dtNavMesh;  // NOLINT(readability-identifier-naming): Detour's

namespace tickroom {

namespace detail {
// Each is in Detour's own format, which differs between machines.
using NavTiles = std::vector<std::vector<unsigned char>>;
}  // namespace detail

// It never changes, so any thread may use it. A NavQuery asks it questions.
class NavMesh {
public:
    struct Doorway {
        Vec2 centre;
        std::vector<std::uint32_t> polygons;
    };

    // The tiles were baked from the source. Throws Error if there are none, or more than Detour can number.
    NavMesh(const detail::NavSource& source, detail::NavTiles tiles);

    const NavSettings& Settings() const { return settings_; }
    // Of the polygons. Their numbers mean the same in two meshes that agree in it.
    std::uint64_t Fingerprint() const { return fingerprint_; }
    const Bounds& Area() const { return area_; }
    std::size_t PolygonCount() const { return polygonCount_; }
    const std::vector<Doorway>& Doorways() const { return doorways_; }
    // For drawing.
    std::vector<std::vector<Spot>> Polygons() const;

    // Both are null for the mesh of a map.
    const std::shared_ptr<const detail::Ground>& GetGround() const { return ground_; }
    const detail::TriangleSet* Level() const { return level_.get(); }

    const dtNavMesh& Detour() const { return *detour_; }
    // Detour keeps a polygon's flags in the mesh, so a room that closes doorways needs one of its own.
    std::shared_ptr<dtNavMesh> MakeDetourMesh() const;

private:
    void FindUnreachable();
    void FindDoorways(const detail::NavSource& source);

    const NavSettings settings_;
    const Bounds area_;
    const Vec2 origin_;
    const float cellSize_;
    const detail::NavTiles tiles_;
    const std::shared_ptr<const detail::TriangleSet> level_;
    std::size_t polygonCount_ = 0;
    int mostPolygonsInATile_ = 0;
    std::uint64_t fingerprint_ = 0;
    // These polygons have no flags, and count as absent.
    std::vector<std::uint32_t> unreachable_;
    std::shared_ptr<const dtNavMesh> detour_;
    std::vector<Doorway> doorways_;
    std::shared_ptr<const detail::Ground> ground_;
};

}  // namespace tickroom
