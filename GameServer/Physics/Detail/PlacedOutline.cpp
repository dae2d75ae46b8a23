#include "GameServer/Physics/Detail/PlacedOutline.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "GameServer/Physics/BoundsTree.h"
#include "GameServer/Physics/Detail/Path.h"

namespace tickroom::detail {
namespace {

// Far more than rounding, as a share of the size of the coordinates.
constexpr float kRoundingShare = 1e-5F;

}  // namespace

Shape PlacedOutline::EdgeAt(std::uint32_t index) const {
    const Shape& box = outline_.edges_[index].box;
    return {Shape::Kind::Box, ToWorld(box.centre), Rotate(box.heading, shape_.heading), box.halfSize};
}

Vec2 PlacedOutline::LocalReachOf(const Shape& other, float margin) const {
    const float slack = margin + kRoundingShare * Length(shape_.halfSize);
    return {other.ReachAlong(shape_.heading) + slack, other.ReachAlong(Perpendicular(shape_.heading)) + slack};
}

std::vector<Shape> PlacedOutline::Edges() const {
    std::vector<Shape> edges;
    edges.reserve(outline_.edges_.size());
    for (std::uint32_t index = 0; index < outline_.edges_.size(); ++index) edges.push_back(EdgeAt(index));
    return edges;
}

std::vector<Shape> PlacedOutline::EdgesNear(const Shape& other, float margin) const {
    std::vector<std::uint32_t> indices;
    outline_.edgeTree_->Query(Bounds::Around(ToLocal(other.centre), LocalReachOf(other, margin)),
                              [&](const Proxy& proxy) { indices.push_back(proxy.slot); });
    std::ranges::sort(indices);
    std::vector<Shape> edges;
    edges.reserve(indices.size());
    for (const std::uint32_t index : indices) edges.push_back(EdgeAt(index));
    return edges;
}

// A ray along x crosses an odd number of edges.
bool PlacedOutline::ContainsLocal(Vec2 point) const {
    bool isInside = false;
    const Bounds ray{point, {std::numeric_limits<float>::max(), point.y}};
    outline_.edgeTree_->Query(ray, [&](const Proxy& proxy) {
        const Outline::Edge& edge = outline_.edges_[proxy.slot];
        if ((edge.from.y > point.y) == (edge.to.y > point.y)) return;
        const float share = (point.y - edge.from.y) / (edge.to.y - edge.from.y);
        if (edge.from.x + share * (edge.to.x - edge.from.x) > point.x) isInside = !isInside;
    });
    return isInside;
}

Vec2 PlacedOutline::NearestLocal(Vec2 point) const {
    std::pair best(std::numeric_limits<float>::max(), std::uint32_t{0});
    Vec2 nearest;
    Bounds region = Bounds::Around({}, shape_.halfSize * 2);
    outline_.edgeTree_->Query(region, [&](const Proxy& proxy) {
        const Shape& edge = outline_.edges_[proxy.slot].box;
        const float along = std::clamp(Dot(point - edge.centre, edge.heading), -edge.halfSize.x, edge.halfSize.x);
        const Vec2 candidate = edge.centre + edge.heading * along;
        const std::pair rank(Length(candidate - point), proxy.slot);
        if (rank >= best) return;
        best = rank;
        nearest = candidate;
        const float reach = best.first + kRoundingShare * Length(shape_.halfSize);
        region = Bounds::Around(point, {reach, reach});
    });
    return nearest;
}

std::optional<Touch> PlacedOutline::TouchFromInside(const Shape& other) const {
    if (!outline_.isClosed_) return std::nullopt;
    // The centre of a concave outline need not belong to it.
    const Vec2 probe = other.outline ? PlacedOutline(other).ToWorld(other.outline->edges_.front().from) : other.centre;
    const Vec2 point = ToLocal(probe);
    if (!Bounds::Around({}, shape_.halfSize).Overlaps({point, point}) || !ContainsLocal(point)) return std::nullopt;
    const Vec2 nearest = NearestLocal(point);
    if (nearest == point) return std::nullopt;
    const Vec2 out = Rotate(Normalized(nearest - point), shape_.heading);
    return Touch{ToWorld(nearest), -out,
                 Length(nearest - point) + Dot(probe - other.centre, out) + other.ReachAlong(out)};
}

std::optional<Touch> PlacedOutline::TouchOf(const Shape& other, float margin) const {
    if (const std::optional<Touch> inside = TouchFromInside(other)) return inside;
    std::optional<Touch> deepest;
    std::uint32_t deepestEdge = 0;
    const Bounds region = Bounds::Around(ToLocal(other.centre), LocalReachOf(other, margin));
    outline_.edgeTree_->Query(region, [&](const Proxy& proxy) {
        const std::optional<Touch> touch = Collide(other, EdgeAt(proxy.slot), margin);
        if (!touch || (deepest && std::pair(touch->depth, deepestEdge) < std::pair(deepest->depth, proxy.slot))) return;
        deepest = touch;
        deepestEdge = proxy.slot;
    });
    return deepest;
}

std::optional<Impact> PlacedOutline::ImpactOf(const Shape& moving, Vec2 displacement) const {
    if (const std::optional<Touch> inside = TouchFromInside(moving)) {
        if (Dot(displacement, inside->normal) <= 0) return std::nullopt;
        return Impact{0, inside->point, -inside->normal};
    }
    // Rounding could let a ray slip through the joint of two edges.
    const bool isRay = moving.halfSize == Vec2{};
    const float overhang =
        isRay ? kRoundingShare / 10 * (Length(shape_.centre) + Length(shape_.halfSize) + Length(moving.centre)) : 0;

    std::optional<Impact> first;
    std::uint32_t firstEdge = 0;
    const Path path{ToLocal(moving.centre), Unrotate(displacement, shape_.heading), LocalReachOf(moving, overhang)};
    outline_.edgeTree_->Query(path, [&](const Proxy& proxy) {
        Shape edge = EdgeAt(proxy.slot);
        edge.halfSize.x += overhang;
        const std::optional<Impact> impact = Cast(moving, displacement, edge);
        if (!impact || (first && std::pair(first->fraction, firstEdge) < std::pair(impact->fraction, proxy.slot)))
            return;
        first = impact;
        firstEdge = proxy.slot;
    });
    return first;
}

}  // namespace tickroom::detail
