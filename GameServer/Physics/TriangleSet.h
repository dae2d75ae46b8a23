#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "GameServer/Physics/BoundsTree.h"
#include "GameServer/Physics/Spot.h"

namespace tickroom::detail {

using Triangle = std::array<Spot, 3>;

// Throws Error for a coordinate that is not finite or is out of range.
void RequireInRange(const Spot& spot, const char* what);

struct TriangleExtent {
    Bounds area;
    float lowest = 0;
    float highest = 0;
};

TriangleExtent ExtentOf(std::span<const Triangle> triangles);

// Triangles in space, indexed by where they lie on the ground plane. It never changes, so any thread may use it.
class TriangleSet {
public:
    // Throws Error for a corner that is out of range.
    explicit TriangleSet(std::vector<Triangle> triangles);

    const std::vector<Triangle>& All() const { return triangles_; }
    // The indices of those whose bounds overlap the region, in rising order.
    std::vector<std::uint32_t> Near(const Bounds& region) const;

    // The height of the first triangle that something would meet if it fell from the spot.
    std::optional<float> HeightBelow(const Spot& spot) const;
    // Whether the straight line between two spots passes through a triangle.
    bool Blocks(const Spot& from, const Spot& to) const;

private:
    std::vector<Triangle> triangles_;
    BoundsTree tree_;
};

}  // namespace tickroom::detail
