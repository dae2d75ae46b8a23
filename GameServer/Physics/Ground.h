#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "GameServer/Physics/TriangleSet.h"

namespace tickroom::detail {

// Where the centre of a character can be on a 3D level. The server takes it from the navigation mesh and sends it to
// clients, so that both ends take the same step. It never changes, so any thread may use it.
//
// Storeys lie at least the clearance apart. So what is within half of that of a character's feet is on its storey.
class Ground {
public:
    static constexpr std::size_t kMaxFloors = 1 << 18;

    // A line at which the floors end, at a wall or at a drop.
    using Ledge = std::array<Spot, 2>;

    // Throws Error for a value that is out of range.
    Ground(std::vector<Triangle> floors, std::vector<Ledge> ledges, float clearance);

    const std::vector<Triangle>& Floors() const { return floors_.All(); }
    const std::vector<Ledge>& Ledges() const { return ledges_; }
    float Clearance() const { return clearance_; }

    // Of the floor that a character there stands on, or would land on.
    std::optional<float> HeightUnder(const Spot& spot) const;
    // From a spot on a floor, as far as a character gets when it slides along the ledges.
    Spot Slide(Spot from, Vec2 displacement) const;

private:
    Vec2 SlideOnStorey(const Spot& from, Vec2 displacement) const;

    const TriangleSet floors_;
    const std::vector<Ledge> ledges_;
    const float clearance_;
    BoundsTree ledgeTree_;
};

}  // namespace tickroom::detail
