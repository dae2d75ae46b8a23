#include "GameServer/Replication/SnapshotEncoder.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "GameServer/Replication/Networked.h"
#include "Protocol/ServerPackets.h"
#include "ServerCore/Base/Error.h"

namespace tickroom::detail {

void SnapshotEncoder::RequireValid(const ViewSettings& settings) {
    RequireBetween(settings.radius, 1e-3F, 4 * kMaxCoordinate, "the view's radius");
    RequireBetween(settings.hysteresis, 0, kMaxCoordinate, "the view's hysteresis");
    // The last thing may pass the budget, and the largest must still fit in the frame.
    RequireBetween(static_cast<float>(settings.budgetBytes), 64, 32'768, "a snapshot's budget");
}

SnapshotEncoder::SnapshotEncoder(const Environment& env, const TickFrame& frame, const World& world,
                                 const ViewSettings& settings)
    : partialSnapshots_(env.counters["snapshots.partial"]),
      frame_(frame),
      world_(world),
      filter_(env.log, frame, world, settings),
      wholeThings_(frame),
      plain_(frame, settings, filter_, wholeThings_),
      packed_(frame, settings, filter_, wholeThings_),
      rows_(env.counters, frame, world, settings.budgetBytes) {
    RequireValid(settings);
}

void SnapshotEncoder::BeginFrame() {
    filter_.BeginFrame();
    wholeThings_.BeginFrame();
    packed_.BeginFrame();
}

SendBuffer SnapshotEncoder::Encode(Baseline& baseline, Viewpoint viewpoint) {
    filter_.BeginClient();
    batch_.clear();
    viewpoint.own.thing = frame_.IdOf(viewpoint.avatar);
    if (frame_.Statuses()[viewpoint.own.thing].bornAt == TickFrame::kNever) viewpoint.own.thing = 0;

    bool seesAll = false;
    if (!viewpoint.skipsSnapshot) {
        if (baseline.packed) {
            seesAll = packed_.Encode(baseline, viewpoint, batch_);
        } else {
            seesAll = plain_.TakesAllDeltas(baseline, viewpoint);
            plain_.Encode(baseline, viewpoint, seesAll, batch_);
        }
        if (baseline.partialStreak > 0) partialSnapshots_.Add();
        rows_.Encode(baseline, viewpoint.avatar, batch_);
    } else if (!frame_.Events().empty()) {
        MarkKnown(baseline, viewpoint);
    }
    for (const TickFrame::Event& event : frame_.Events()) {
        const bool isInView = event.about == 0 || seesAll || filter_.IsMarked(event.about);
        if (!isInView || (event.to && event.to != viewpoint.avatar)) continue;
        Append(batch_, frame_.PacketOf(event));
    }

    if (batch_.empty() && !viewpoint.awaitsReply) return {};
    const SendBuffer wait = EncodeWait(baseline);
    batch_.insert(batch_.begin(), wait.Bytes().begin(), wait.Bytes().end());
    return batch_.empty() ? SendBuffer() : SendBuffer::Copy(batch_);
}

SendBuffer SnapshotEncoder::EncodeWait(Baseline& baseline) {
    if (!baseline.packed || baseline.packed->unannouncedTick == 0) return {};
    return packets::Wait(std::exchange(baseline.packed->unannouncedTick, 0));
}

// For a client that skips this snapshot, and still hears the events.
void SnapshotEncoder::MarkKnown(const Baseline& baseline, const Viewpoint& viewpoint) {
    for (const auto [id, exactAt] : baseline.known) {
        const TickFrame::Status& status = frame_.Statuses()[id];
        const bool isHidden =
            status.bornAt != TickFrame::kNever && status.isRestricted && !filter_.MaySee(id, viewpoint);
        if (frame_.Things()[id].bornAt <= exactAt && !isHidden) filter_.Mark(id);
    }
}

Entity SnapshotEncoder::FindThing(const Baseline& baseline, Entity avatar, std::uint32_t id,
                                  std::optional<std::uint32_t> lastTick) {
    const auto known = std::ranges::find(baseline.known, id, &Baseline::Known::id);
    if (known == baseline.known.end()) return {};
    if (lastTick && *lastTick < baseline.details[known - baseline.known.begin()].enteredTick) return {};
    // The client may not have heard yet that the thing has gone, left its view or been hidden.
    const TickFrame::Status& status = frame_.Statuses()[id];
    if (status.bornAt > std::max(known->exactAt, baseline.knewAllAt)) return {};
    if (!filter_.IsWithinReach(status, baseline.own)) return {};

    const Entity object = frame_.Things()[id].entity;
    if (!world_.Has<Networked>(object) || world_.Has<Inactive>(object) || world_.Has<Disabled<Networked>>(object))
        return {};
    return filter_.MaySee(id, {avatar, baseline.own}) ? object : Entity{};
}

}  // namespace tickroom::detail
