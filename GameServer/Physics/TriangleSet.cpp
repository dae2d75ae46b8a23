#include "GameServer/Physics/TriangleSet.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "GameServer/Physics/Detail/Path.h"
#include "GameServer/Physics/Shape.h"

namespace tickroom::detail {
namespace {

// A point this far outside a triangle, as a share of its size, is still on it. So nothing falls through a seam.
constexpr double kSeamShare = 1e-5;

using Vector3 = std::array<double, 3>;

Vector3 Between(const Spot& from, const Spot& to) {
    return {double{to.position.x} - from.position.x, double{to.position.y} - from.position.y,
            double{to.height} - from.height};
}

double Determinant(const Vector3& a, const Vector3& b, const Vector3& c) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) + a[2] * (b[0] * c[1] - b[1] * c[0]);
}

// How many times `way` leads from the start to the triangle, which may be behind it. This is Cramer's rule.
std::optional<double> WaysTo(const Triangle& triangle, const Spot& start, const Vector3& way) {
    const Vector3 first = Between(triangle[0], triangle[1]);
    const Vector3 second = Between(triangle[0], triangle[2]);
    const Vector3 toStart = Between(triangle[0], start);
    const double whole = Determinant(first, second, way);
    if (whole == 0) return std::nullopt;
    const double alongFirst = Determinant(toStart, second, way) / whole;
    const double alongSecond = Determinant(first, toStart, way) / whole;
    if (alongFirst < -kSeamShare || alongSecond < -kSeamShare || alongFirst + alongSecond > 1 + kSeamShare)
        return std::nullopt;
    return -Determinant(first, second, toStart) / whole;
}

}  // namespace

void RequireInRange(const Spot& spot, const char* what) {
    tickroom::RequireValid(spot.position, what);
    RequireBetween(spot.height, -kMaxCoordinate, kMaxCoordinate, what);
}

TriangleExtent ExtentOf(std::span<const Triangle> triangles) {
    if (triangles.empty()) return {};
    const Spot& first = triangles.front()[0];
    TriangleExtent extent{Bounds::Around(first.position, {}), first.height, first.height};
    for (const Triangle& triangle : triangles) {
        for (const Spot& corner : triangle) {
            extent = {extent.area.Joined(Bounds::Around(corner.position, {})), std::min(extent.lowest, corner.height),
                      std::max(extent.highest, corner.height)};
        }
    }
    return extent;
}

TriangleSet::TriangleSet(std::vector<Triangle> triangles) : triangles_(std::move(triangles)) {
    tree_.Proxies().reserve(triangles_.size());
    for (std::size_t index = 0; index < triangles_.size(); ++index) {
        for (const Spot& corner : triangles_[index]) RequireInRange(corner, "a corner of a triangle");
        tree_.Proxies().push_back({ExtentOf({&triangles_[index], 1}).area, static_cast<std::uint32_t>(index)});
    }
    tree_.Build();
}

std::vector<std::uint32_t> TriangleSet::Near(const Bounds& region) const {
    std::vector<std::uint32_t> indices;
    tree_.Query(region, [&](const Proxy& proxy) { indices.push_back(proxy.slot); });
    std::ranges::sort(indices);
    return indices;
}

std::optional<float> TriangleSet::HeightBelow(const Spot& spot) const {
    std::optional<float> highest;
    tree_.Query(Bounds::Around(spot.position, {}), [&](const Proxy& proxy) {
        // From a height of zero, so that the answer for a triangle does not depend on where the fall began.
        const std::optional<double> exact = WaysTo(triangles_[proxy.slot], {spot.position, 0}, {0, 0, 1});
        if (!exact) return;
        const auto height = static_cast<float>(*exact);
        if (height <= spot.height && (!highest || height > *highest)) highest = height;
    });
    return highest;
}

bool TriangleSet::Blocks(const Spot& from, const Spot& to) const {
    bool isBlocked = false;
    tree_.Query(Path{from.position, to.position - from.position, {}}, [&](const Proxy& proxy) {
        const std::optional<double> share = WaysTo(triangles_[proxy.slot], from, Between(from, to));
        isBlocked |= share && *share >= 0 && *share <= 1;
    });
    return isBlocked;
}

}  // namespace tickroom::detail
