#include "GameServer/Replication/Detail/PlainEncoder.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "ServerCore/Base/Prefetch.h"

namespace tickroom::detail {

bool PlainEncoder::TakesAllDeltas(const Baseline& baseline, const Viewpoint& viewpoint) const {
    if (!frame_.HasOnlyDeltas() || baseline.knewAllAt + 1 != frame_.Number() ||
        frame_.AllDeltas().size() >= settings_.budgetBytes) {
        return false;
    }
    return filter_.ReachesEverything(viewpoint.own);
}

void PlainEncoder::Encode(Baseline& baseline, const Viewpoint& viewpoint, bool takesAllDeltas, ByteList& out) {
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
    writer_.Finish(out);
}

void PlainEncoder::WriteChanges(Baseline& baseline, const Viewpoint& viewpoint) {
    changes_.clear();
    changesBytes_ = markedLiving_ = 0;

    bool isPartial = !ReviewKnown(baseline, viewpoint);
    if (markedLiving_ < frame_.LivingCount())
        filter_.FindEntering(viewpoint, [this](std::uint32_t id) { AddChange(id, kEntering, Form::Thing); });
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
    } else if (baseline.known.size() == frame_.LivingCount()) {
        baseline.knewAllAt = frame_.Number();
    }
}

// False if some that have left must wait: they get half of the budget.
bool PlainEncoder::ReviewKnown(Baseline& baseline, const Viewpoint& viewpoint) {
    const std::span<const TickFrame::Status> statuses = frame_.Statuses();
    const std::uint32_t now = frame_.Number();
    for (const Baseline::Known known : baseline.known) Prefetch(&statuses[known.id], 1);
    bool toldAll = true;
    std::uint32_t kept = 0;
    for (std::size_t index = 0, count = baseline.known.size(); index < count; ++index) {
        Baseline::Known known = baseline.known[index];
        known.exactAt = std::max(known.exactAt, baseline.knewAllAt);
        const TickFrame::Status& status = statuses[known.id];
        const bool exists = status.bornAt <= known.exactAt;
        const bool stays = exists && filter_.StaysInView(known.id, viewpoint);
        if (!stays && writer_.SizeBytes() < settings_.budgetBytes / 2) {
            writer_.AddLeft(known.id);
            // It still hears the last events of what has gone. Another thing under the same id may enter at once.
            if (!exists && frame_.Things()[known.id].bornAt <= known.exactAt) filter_.Mark(known.id);
            continue;
        }
        filter_.Mark(known.id);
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
        markedLiving_ += exists ? 1 : 0;
        if (kept != index) baseline.details[kept] = baseline.details[index];
        baseline.known[kept++] = known;
    }
    baseline.known.resize(kept);
    baseline.details.resize(kept);
    return toldAll;
}

// Built in place: a copy would wait for its narrow fields to be stored before it could load them as wide ones.
inline void PlainEncoder::AddChange(std::uint32_t id, std::uint32_t knownAt, Form form) {
    const ConstBytes bytes = form == Form::Deltas ? frame_.DeltasOf(id) : wholeThings_.Get(id, form);
    Change& change = changes_.emplace_back();
    change.bytes = bytes;
    change.id = id;
    change.knownAt = knownAt;
    change.form = form;
    changesBytes_ += bytes.size();
}

void PlainEncoder::SortNearestFirst(const Baseline& baseline, const Viewpoint& viewpoint) {
    for (Change& change : changes_) {
        const std::uint32_t waited = change.knownAt == kEntering
                                         ? baseline.partialStreak + 1
                                         : frame_.Number() - baseline.known[change.knownAt].exactAt;
        change.rank = filter_.RankOf(change.id, waited, viewpoint.own);
    }
    OrderWithinBudget(std::span(changes_), writer_.SizeBytes(), settings_.budgetBytes,
                      [](const Change& change) { return change.bytes.size(); });
}

}  // namespace tickroom::detail
