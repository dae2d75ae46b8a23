#include "GameServer/Replication/Detail/ViewFilter.h"

#include <algorithm>
#include <cstdint>

#include "GameServer/Replication/Networked.h"
#include "ServerCore/Base/Error.h"

namespace tickroom::detail {

void ViewFilter::BeginFrame() {
    stamps_.resize(frame_.Statuses().size());
    gridIsCurrent_ = false;
}

bool ViewFilter::ReachesEverything(const OwnState& own) const {
    const auto [least, most] = frame_.Extent();
    const Vec2 furthest{std::max(own.x - least.x, most.x - own.x), std::max(own.y - least.y, most.y - own.y)};
    const float reach = settings_.radius + settings_.hysteresis;
    return Dot(furthest, furthest) <= reach * reach;
}

float ViewFilter::RankOf(std::uint32_t id, std::uint32_t framesWaited, const OwnState& own) const {
    if (id == own.thing) return -1;
    const auto waited = static_cast<float>(framesWaited);
    const float distance = DistanceSquared(frame_.Statuses()[id], own) + settings_.radius * settings_.radius / 1024;
    return distance / (waited * waited);
}

bool ViewFilter::MaySee(std::uint32_t id, const Viewpoint& viewpoint) {
    if (id == viewpoint.own.thing) return true;
    const Entity object = frame_.Things()[id].entity;
    const Networked& networked = world_.Get<Networked>(object);
    if (networked.onlyFor && networked.onlyFor != viewpoint.avatar) return false;
    try {
        return !networked.asksCanSee || (settings_.canSee && settings_.canSee(world_, viewpoint.avatar, object));
    } catch (...) {
        if (!hookHasThrown_) log_.Error("canSee threw, which a room logs once: {}", CurrentExceptionText());
        hookHasThrown_ = true;
        return false;
    }
}

}  // namespace tickroom::detail
