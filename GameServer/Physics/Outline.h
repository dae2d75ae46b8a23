#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "GameServer/Physics/Shape.h"

namespace tickroom {

namespace detail {
class BoundsTree;
class PlacedOutline;
}  // namespace detail

// A solid polygon, which may be concave, or an open line without width. It never changes, so any thread may use it.
//
//     const auto hill = Outline::Polygon({{0, 0}, {400, 0}, {200, 150}});
//     world.AddCollider(ground, {hill->At({1000, 0})});
class Outline : public std::enable_shared_from_this<Outline> {
public:
    static constexpr std::size_t kMaxPoints = 100'000;

    // The points may go either way round. Both functions throw Error if a point is out of range, if there are more than
    // kMaxPoints, or if no two points differ.
    static std::shared_ptr<const Outline> Polygon(std::vector<Vec2> points);
    static std::shared_ptr<const Outline> Line(std::vector<Vec2> points);

    ~Outline();
    Outline(const Outline&) = delete;
    Outline& operator=(const Outline&) = delete;

    const std::vector<Vec2>& Points() const { return points_; }
    bool IsClosed() const { return isClosed_; }

    // Returns the outline as a shape. The points are turned about their origin, which is then put at the position. The
    // shape does not keep the outline alive, but a PhysicsWorld does so for its colliders.
    Shape At(Vec2 position = {}, float rotationDegrees = 0) const;

private:
    friend class detail::PlacedOutline;

    // Measured from the centre of the bounds. None is without length.
    struct Edge {
        Vec2 from;
        Vec2 to;
        Shape box;
    };

    Outline(std::vector<Vec2> points, bool isClosed);

    const std::vector<Vec2> points_;
    const bool isClosed_;
    Bounds bounds_;
    std::vector<Edge> edges_;
    const std::unique_ptr<detail::BoundsTree> edgeTree_;
};

}  // namespace tickroom
