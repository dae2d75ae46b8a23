#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "GameServer/Ecs/World.h"
#include "GameServer/Replication/Detail/InterestGrid.h"
#include "GameServer/Replication/ViewSettings.h"
#include "GameServer/Replication/Viewpoint.h"
#include "ServerCore/Base/Logger.h"

namespace tickroom::detail {

// Says which things a client sees, and which matter most to it. It is a part of one SnapshotEncoder, and both forms of
// snapshot go by it.
class ViewFilter {
public:
    // It reads the world only to learn who may see a restricted thing.
    ViewFilter(Logger& log, const TickFrame& frame, const World& world, const ViewSettings& settings)
        : log_(log), frame_(frame), world_(world), settings_(settings), grid_(settings.radius) {}

    void BeginFrame();

    // For the client in hand, each thing that it knows or is about to is marked. It hears the events about those.
    void BeginClient() {
        if (++stamp_ != 0) return;
        std::ranges::fill(stamps_, std::uint16_t{0});
        stamp_ = 1;
    }
    void Mark(std::uint32_t id) { stamps_[id] = stamp_; }
    bool IsMarked(std::uint32_t id) const { return stamps_[id] == stamp_; }

    bool MaySee(std::uint32_t id, const Viewpoint& viewpoint);
    bool IsWithinReach(const TickFrame::Status& status, const OwnState& own) const {
        const float reach = settings_.radius + settings_.hysteresis;
        return DistanceSquared(status, own) <= reach * reach;
    }
    bool ReachesEverything(const OwnState& own) const;
    // For a living thing that the client knows.
    bool StaysInView(std::uint32_t id, const Viewpoint& viewpoint) {
        const TickFrame::Status& status = frame_.Statuses()[id];
        return IsWithinReach(status, viewpoint.own) && (!status.isRestricted || MaySee(id, viewpoint));
    }

    // Marks each thing in view that is not marked yet, and calls entering(id).
    template <typename Entering>
    void FindEntering(const Viewpoint& viewpoint, const Entering& entering) {
        if (!gridIsCurrent_) grid_.Rebuild(frame_.Statuses());
        gridIsCurrent_ = true;
        grid_.Near(
            {viewpoint.own.x, viewpoint.own.y}, [this](std::uint32_t id) { return !IsMarked(id); },
            [&](std::uint32_t id) {
                if (IsMarked(id) || (frame_.Statuses()[id].isRestricted && !MaySee(id, viewpoint))) return;
                Mark(id);
                entering(id);
            });
    }

    // The lowest goes first when the budget is short. What has waited counts as nearer, so nothing waits for ever.
    float RankOf(std::uint32_t id, std::uint32_t framesWaited, const OwnState& own) const;

private:
    static float DistanceSquared(const TickFrame::Status& status, const OwnState& own) {
        const Vec2 away = status.position - Vec2{own.x, own.y};
        return status.isEverywhere ? 0 : Dot(away, away);
    }

    Logger& log_;
    const TickFrame& frame_;
    const World& world_;
    const ViewSettings& settings_;
    bool hookHasThrown_ = false;

    // For this frame, made when first needed.
    InterestGrid grid_;
    bool gridIsCurrent_ = false;

    // They are narrow so that they stay in the first cache.
    std::uint16_t stamp_ = 0;
    std::vector<std::uint16_t> stamps_;  // by id
};

// Moves the changes of the lowest rank to the front, and orders them only as far as is needed to know where the budget
// ends. Each round parts the rest at its middle, and keeps on with the side on which it does.
template <typename Change, typename SizeOf>
void OrderWithinBudget(std::span<Change> changes, std::size_t used, std::size_t budget, const SizeOf& sizeOf) {
    for (std::span<Change> rest = changes; rest.size() > 1;) {
        const std::size_t half = rest.size() / 2;
        std::ranges::nth_element(rest, rest.begin() + static_cast<std::ptrdiff_t>(half), {}, &Change::rank);
        std::size_t withHalf = used;
        for (const Change& change : rest.first(half)) withHalf += sizeOf(change);
        if (withHalf < budget) used = withHalf;
        rest = withHalf < budget ? rest.subspan(half) : rest.first(half);
    }
}

}  // namespace tickroom::detail
