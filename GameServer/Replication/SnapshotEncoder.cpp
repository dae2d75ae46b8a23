#include "GameServer/Replication/SnapshotEncoder.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "GameServer/Replication/Networked.h"
#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Prefetch.h"

namespace tickroom::detail {
namespace {

float DistanceSquared(const TickFrame::Status& status, const OwnState& own) {
    const Vec2 away = status.position - Vec2{own.x, own.y};
    return status.isEverywhere ? 0 : Dot(away, away);
}

}  // namespace

void SnapshotEncoder::RequireValid(const ViewSettings& settings) {
    RequireBetween(settings.radius, 1e-3F, 4 * kMaxCoordinate, "the view's radius");
    RequireBetween(settings.hysteresis, 0, kMaxCoordinate, "the view's hysteresis");
    // The last thing may pass the budget, and the largest must still fit in the frame.
    RequireBetween(static_cast<float>(settings.budgetBytes), 64, 32'768, "a snapshot's budget");
}

SnapshotEncoder::SnapshotEncoder(const Environment& env, const TickFrame& frame, const World& world,
                                 const ViewSettings& settings)
    : log_(env.log),
      partialSnapshots_(env.counters["snapshots.partial"]),
      frame_(frame),
      world_(world),
      settings_(settings),
      grid_(settings.radius),
      rows_(env.counters, frame, world, settings.budgetBytes) {
    RequireValid(settings);
}

void SnapshotEncoder::BeginFrame() {
    stamps_.resize(frame_.Statuses().size());
    wholeThings_.resize(frame_.Statuses().size());
    gridIsCurrent_ = false;
}

SendBuffer SnapshotEncoder::Encode(Baseline& baseline, Viewpoint viewpoint) {
    ++stamp_;
    batch_.clear();
    viewpoint.own.thing = frame_.IdOf(viewpoint.avatar);
    if (frame_.Statuses()[viewpoint.own.thing].bornAt == TickFrame::kNever) viewpoint.own.thing = 0;

    const bool takesAllDeltas = TakesAllDeltas(baseline, viewpoint);
    if (!viewpoint.skipsSnapshot) {
        writer_.Begin(frame_.Tick(), viewpoint.lastInput);
        writer_.AddOwn(std::exchange(baseline.own, viewpoint.own), viewpoint.own);
        if (viewpoint.ownStep) {
            writer_.AddOwnStep(baseline.ownStep ? &*baseline.ownStep : nullptr, *viewpoint.ownStep);
            baseline.ownStep = *viewpoint.ownStep;
        }
        if (takesAllDeltas) {
            writer_.Add(Form::Deltas, frame_.AllDeltas());
            baseline.knewAllAt = frame_.Number();
        } else {
            WriteChanges(baseline, viewpoint);
        }
        writer_.Finish(batch_);
        rows_.Encode(baseline, viewpoint.avatar, batch_);
    } else if (!frame_.Events().empty()) {
        for (const auto [id, exactAt] : baseline.known) {
            const TickFrame::Status& status = frame_.Statuses()[id];
            const bool isHidden = status.bornAt != TickFrame::kNever && status.isRestricted && !MaySee(id, viewpoint);
            if (frame_.Things()[id].bornAt <= exactAt && !isHidden) stamps_[id] = stamp_;
        }
    }
    for (const TickFrame::Event& event : frame_.Events()) {
        const bool isInView = event.about == 0 || takesAllDeltas || stamps_[event.about] == stamp_;
        if (!isInView || (event.to && event.to != viewpoint.avatar)) continue;
        Append(batch_, frame_.PacketOf(event));
    }
    return batch_.empty() ? SendBuffer() : SendBuffer::Copy(batch_);
}

Entity SnapshotEncoder::FindThing(const Baseline& baseline, Entity avatar, std::uint32_t id,
                                  std::optional<std::uint32_t> lastTick) {
    const auto known = std::ranges::find(baseline.known, id, &Baseline::Known::id);
    if (known == baseline.known.end()) return {};
    if (lastTick && *lastTick < baseline.details[known - baseline.known.begin()].enteredTick) return {};
    // The client may not have heard yet that the thing has gone, left its view or been hidden.
    const TickFrame::Status& status = frame_.Statuses()[id];
    const float reach = settings_.radius + settings_.hysteresis;
    if (status.bornAt > std::max(known->exactAt, baseline.knewAllAt)) return {};
    if (DistanceSquared(status, baseline.own) > reach * reach) return {};

    const Entity object = frame_.Things()[id].entity;
    if (!world_.Has<Networked>(object) || world_.Has<Inactive>(object) || world_.Has<Disabled<Networked>>(object))
        return {};
    return MaySee(id, {avatar, baseline.own}) ? object : Entity{};
}

// In a small room everyone sees everything, and so in most ticks all get the same bytes, with no look at any thing.
bool SnapshotEncoder::TakesAllDeltas(const Baseline& baseline, const Viewpoint& viewpoint) const {
    if (viewpoint.skipsSnapshot || !frame_.HasOnlyDeltas() || baseline.knewAllAt + 1 != frame_.Number() ||
        frame_.AllDeltas().size() >= settings_.budgetBytes) {
        return false;
    }
    const auto [least, most] = frame_.Extent();
    const Vec2 furthest{std::max(viewpoint.own.x - least.x, most.x - viewpoint.own.x),
                        std::max(viewpoint.own.y - least.y, most.y - viewpoint.own.y)};
    const float reach = settings_.radius + settings_.hysteresis;
    return Dot(furthest, furthest) <= reach * reach;
}

void SnapshotEncoder::WriteChanges(Baseline& baseline, const Viewpoint& viewpoint) {
    changes_.clear();
    changesBytes_ = stampedLiving_ = 0;

    bool isPartial = !ReviewKnown(baseline, viewpoint);
    if (stampedLiving_ < frame_.LivingCount()) FindEntering(viewpoint);
    if (writer_.SizeBytes() + changesBytes_ > settings_.budgetBytes) SortNearestFirst(baseline, viewpoint);

    for (const Change& change : changes_) {
        if (writer_.SizeBytes() >= settings_.budgetBytes) {
            isPartial = true;
            break;
        }
        writer_.Add(change.form, change.bytes);
        if (change.knownAt == kEntering) {
            baseline.known.push_back({change.id, frame_.Number()});
            baseline.details.push_back({.enteredTick = frame_.Tick()});
            baseline.allRowsAt = 0;
        } else {
            baseline.known[change.knownAt].exactAt = frame_.Number();
        }
    }
    baseline.partialStreak = isPartial ? baseline.partialStreak + 1 : 0;
    if (isPartial) {
        writer_.MarkPartial();
        partialSnapshots_.Add();
    } else if (baseline.known.size() == frame_.LivingCount()) {
        baseline.knewAllAt = frame_.Number();
    }
}

// False if some that have left must wait: they get half of the budget.
bool SnapshotEncoder::ReviewKnown(Baseline& baseline, const Viewpoint& viewpoint) {
    const std::span<const TickFrame::Status> statuses = frame_.Statuses();
    const std::uint32_t now = frame_.Number();
    const float reach = settings_.radius + settings_.hysteresis;
    for (const Baseline::Known known : baseline.known) Prefetch(&statuses[known.id], 1);
    bool toldAll = true;
    std::uint32_t kept = 0;
    for (std::size_t index = 0, count = baseline.known.size(); index < count; ++index) {
        Baseline::Known known = baseline.known[index];
        known.exactAt = std::max(known.exactAt, baseline.knewAllAt);
        const TickFrame::Status& status = statuses[known.id];
        const bool exists = status.bornAt <= known.exactAt;
        const bool stays = exists && DistanceSquared(status, viewpoint.own) <= reach * reach &&
                           (!status.isRestricted || MaySee(known.id, viewpoint));
        if (!stays && writer_.SizeBytes() < settings_.budgetBytes / 2) {
            writer_.AddLeft(known.id);
            // It still hears the last events of what has gone. Another thing under the same id may enter at once.
            if (!exists && frame_.Things()[known.id].bornAt <= known.exactAt) stamps_[known.id] = stamp_;
            continue;
        }
        stamps_[known.id] = stamp_;
        if (!stays) {
            toldAll = false;
        } else if (status.changedAt <= known.exactAt) {
            known.exactAt = now;
        } else {
            AddChange(known.id, kept,
                      status.reshapedAt > known.exactAt ? Form::Thing
                      : known.exactAt + 1 == now        ? Form::Deltas
                                                        : Form::Values);
        }
        stampedLiving_ += exists ? 1 : 0;
        if (kept != index) baseline.details[kept] = baseline.details[index];
        baseline.known[kept++] = known;
    }
    baseline.known.resize(kept);
    baseline.details.resize(kept);
    return toldAll;
}

void SnapshotEncoder::FindEntering(const Viewpoint& viewpoint) {
    if (!gridIsCurrent_) grid_.Rebuild(frame_.Statuses());
    gridIsCurrent_ = true;
    grid_.Near({viewpoint.own.x, viewpoint.own.y}, [&](std::uint32_t id) {
        if (stamps_[id] == stamp_ || (frame_.Statuses()[id].isRestricted && !MaySee(id, viewpoint))) return;
        stamps_[id] = stamp_;
        AddChange(id, kEntering, Form::Thing);
    });
}

// Built in place: a copy would wait for its narrow fields to be stored before it could load them as wide ones.
inline void SnapshotEncoder::AddChange(std::uint32_t id, std::uint32_t knownAt, Form form) {
    const ConstBytes bytes = form == Form::Deltas ? frame_.DeltasOf(id) : EncodeWhole(id, form);
    Change& change = changes_.emplace_back();
    change.bytes = bytes;
    change.id = id;
    change.knownAt = knownAt;
    change.form = form;
    changesBytes_ += bytes.size();
}

ConstBytes SnapshotEncoder::EncodeWhole(std::uint32_t id, Form form) {
    WholeThing& whole = wholeThings_[id][static_cast<std::size_t>(form)];
    if (whole.encodedAt >= frame_.Statuses()[id].changedAt) return whole.bytes;
    const TickFrame::Thing& thing = frame_.Things()[id];
    whole.bytes.clear();
    if (form == Form::Values) {
        AppendValues(whole.bytes, id, thing.values.numbers);
    } else {
        AppendThing(whole.bytes, id, thing.components, thing.values.numbers, thing.values.Texts());
    }
    whole.encodedAt = frame_.Number();
    return whole.bytes;
}

// What has waited counts as nearer, so that nothing waits for ever. It orders them only as far as the budget needs.
void SnapshotEncoder::SortNearestFirst(const Baseline& baseline, const Viewpoint& viewpoint) {
    for (Change& change : changes_) {
        const auto waited =
            static_cast<float>(change.knownAt == kEntering ? baseline.partialStreak + 1
                                                           : frame_.Number() - baseline.known[change.knownAt].exactAt);
        const float distance =
            DistanceSquared(frame_.Statuses()[change.id], viewpoint.own) + settings_.radius * settings_.radius / 1024;
        change.rank = change.id == viewpoint.own.thing ? -1 : distance / (waited * waited);
    }
    // Each round parts the rest at its middle, and keeps on with the side on which the budget ends.
    std::size_t usedBytes = writer_.SizeBytes();
    for (std::span<Change> rest = changes_; rest.size() > 1;) {
        const std::size_t half = rest.size() / 2;
        std::ranges::nth_element(rest, rest.begin() + static_cast<std::ptrdiff_t>(half), {}, &Change::rank);
        std::size_t withHalf = usedBytes;
        for (const Change& change : rest.first(half)) withHalf += change.bytes.size();
        if (withHalf < settings_.budgetBytes) usedBytes = withHalf;
        rest = withHalf < settings_.budgetBytes ? rest.subspan(half) : rest.first(half);
    }
}

bool SnapshotEncoder::MaySee(std::uint32_t id, const Viewpoint& viewpoint) {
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
