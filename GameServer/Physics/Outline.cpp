#include "GameServer/Physics/Outline.h"

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "GameServer/Physics/BoundsTree.h"
#include "GameServer/Physics/Detail/PlacedOutline.h"
#include "ServerCore/Base/Error.h"

namespace tickroom {

std::shared_ptr<const Outline> Outline::Polygon(std::vector<Vec2> points) {
    return std::shared_ptr<const Outline>(new Outline(std::move(points), true));
}

std::shared_ptr<const Outline> Outline::Line(std::vector<Vec2> points) {
    return std::shared_ptr<const Outline>(new Outline(std::move(points), false));
}

Outline::Outline(std::vector<Vec2> points, bool isClosed)
    : points_(std::move(points)), isClosed_(isClosed), edgeTree_(std::make_unique<detail::BoundsTree>()) {
    if (points_.size() < 2 || points_.size() > kMaxPoints)
        throw Error(fmt::format("an outline has from 2 to {} points, not {}", kMaxPoints, points_.size()));
    bounds_ = Bounds::Around(points_.front(), {});
    for (const Vec2 point : points_) {
        RequireValid(point, "a point of an outline");
        bounds_ = bounds_.Joined(Bounds::Around(point, {}));
    }

    const Vec2 centre = (bounds_.min + bounds_.max) / 2;
    for (std::size_t index = 0; index < points_.size() - (isClosed ? 0 : 1); ++index) {
        const Vec2 from = points_[index] - centre;
        const Vec2 to = points_[(index + 1) % points_.size()] - centre;
        if (from == to) continue;
        edgeTree_->Proxies().push_back(
            {Bounds::Around(from, {}).Joined(Bounds::Around(to, {})), static_cast<std::uint32_t>(edges_.size())});
        edges_.push_back({from, to, detail::BoxAlong(from, to)});
    }
    if (edges_.empty()) throw Error("the points of an outline are all the same");
    edgeTree_->Build();
}

Outline::~Outline() = default;

Shape Outline::At(Vec2 position, float rotationDegrees) const {
    const Vec2 heading = Heading(rotationDegrees);
    return {Shape::Kind::Outline, position + Rotate((bounds_.min + bounds_.max) / 2, heading), heading,
            (bounds_.max - bounds_.min) / 2, this};
}

}  // namespace tickroom
