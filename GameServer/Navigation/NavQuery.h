#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "GameServer/Navigation/NavMesh.h"

class dtNavMeshQuery;  // NOLINT(readability-identifier-naming): Detour's
class dtQueryFilter;   // NOLINT(readability-identifier-naming): Detour's

namespace tickroom::detail {

// One room's questions to a shared mesh, and its own doorways. No answer depends on an earlier question, so a room that
// is restored needs nothing of it. One thread at a time.
class NavQuery {
public:
    // Of one search, and of one corridor. A search that needs more gives a partial path.
    static constexpr std::size_t kMaxNodes = 65'535;
    static constexpr std::size_t kMaxCorridor = 8192;

    explicit NavQuery(std::shared_ptr<const NavMesh> mesh);
    ~NavQuery();
    NavQuery(const NavQuery&) = delete;
    NavQuery& operator=(const NavQuery&) = delete;

    const NavMesh& Mesh() const { return *mesh_; }
    // The indices are among the mesh's doorways. All others are open.
    void CloseDoorways(const std::vector<std::uint32_t>& indices);
    bool IsOpen(std::uint32_t polygon) const;

    // The nearest open place, if one is within the distance on the ground plane and in height. On flat ground, heights
    // do not count.
    std::optional<NavPlace> Locate(Spot spot, float maxDistance) const;
    // With the distance within which an agent or a goal still counts as being on the mesh.
    std::optional<NavPlace> Locate(const Spot& spot) const;
    // So many of an agent's radii from the place toward the middle of its polygon, and so off its edge.
    Spot Inside(const NavPlace& place, float radii) const;

    // Fills the corridor from the start toward the goal, and returns how many nodes that took.
    std::size_t Search(const NavPlace& start, const NavPlace& goal, std::vector<std::uint32_t>& corridor);
    // Fills the list with the turns of the shortest walk through a corridor, the start included, and returns how many
    // it has filled. The second result is true if the last of them is the walk's end.
    std::pair<std::size_t, bool> FindCorners(const Spot& start, const Spot& goal,
                                             std::span<const std::uint32_t> corridor, std::span<Spot> corners,
                                             bool atEveryEdge = false);

    // Slides a short way, and gives the polygons that it has entered. They last until the next call. Nothing if the
    // place is not on this mesh.
    struct Slid {
        NavPlace place;
        std::span<const std::uint32_t> entered;
    };
    std::optional<Slid> Slide(const NavPlace& from, Vec2 to);
    // Nothing if the straight walk is clear.
    std::optional<WalkHit> Raycast(const NavPlace& from, Vec2 to);

private:
    Spot OnPolygon(std::uint32_t polygon, const Spot& spot) const;

    const std::shared_ptr<const NavMesh> mesh_;
    // Null unless the mesh has doorways.
    const std::shared_ptr<dtNavMesh> ownDetour_;
    const std::unique_ptr<dtQueryFilter> filter_;
    const std::unique_ptr<dtNavMeshQuery, void (*)(dtNavMeshQuery*)> query_;

    std::vector<std::uint32_t> polygons_;
    std::array<std::uint32_t, 32> visited_{};
    std::vector<float> points_;
    std::vector<unsigned char> pointFlags_;
};

}  // namespace tickroom::detail
