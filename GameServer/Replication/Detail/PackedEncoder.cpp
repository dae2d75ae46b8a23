#include "GameServer/Replication/Detail/PackedEncoder.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ServerCore/Base/Prefetch.h"

namespace tickroom::detail {
namespace {

// What the budget counts for the id of a thing that has changed, and of one that has left.
constexpr std::size_t kIdBits = 8;
constexpr std::size_t kLeftBits = 24;
// While so much is being repeated, or the budget's worth, nothing more enters.
constexpr std::size_t kUsualRepeatedBits = std::size_t{8} * 8192;
// These two keep a snapshot within a frame. A thing that would take the repetitions past the first leaves again, which
// happens only if its texts have grown. Nothing is added to a snapshot that has reached the second.
constexpr std::size_t kMostRepeatedBits = std::size_t{8} * 24'576;
constexpr std::size_t kMostBits = std::size_t{8} * 32'768;
// What a part may have before its last entry and its end.
constexpr std::size_t kPartBytes = DatagramSeal::kMaxMessageBytes - 2 * PackedWriter::kMostOverheadBytes;

// A mask of frames by their ages, so many frames later.
std::uint32_t Aged(std::uint32_t mask, std::uint32_t frames) {
    return frames <= kOldestBaseline ? mask << frames : 0;
}

BaselineAges TwoYoungest(std::uint32_t frames) {
    const auto youngest = [](std::uint32_t mask) { return static_cast<std::uint8_t>(std::countr_zero(mask) % 32); };
    return {youngest(frames), youngest(frames & (frames - 1))};
}

void Acknowledge(Acknowledgements& acks, std::uint32_t frame) {
    acks.acknowledged = Aged(acks.acknowledged, frame - acks.acknowledgedAt) | 1;
    acks.acknowledgedAt = frame;
    std::erase_if(acks.leaving, [&](const Acknowledgements::Leaving& it) { return it.leftAt <= frame; });
}

// Frames are acknowledged only in order. The client relies on that when it forgets what is older than a baseline.
void TakeAcknowledgements(Acknowledgements& acks, const DatagramWindow& applied) {
    auto next = acks.unanswered.begin();
    for (; next != acks.unanswered.end() && next->lastDatagram <= applied.newest; ++next) {
        std::uint64_t number = next->firstDatagram;
        while (number <= next->lastDatagram && applied.Contains(number)) ++number;
        if (number > next->lastDatagram) Acknowledge(acks, next->frame);
    }
    acks.unanswered.erase(acks.unanswered.begin(), next);
}

}  // namespace

bool PackedEncoder::Encode(Baseline& baseline, const Viewpoint& viewpoint, ByteList& out) {
    Acknowledgements& acks = *baseline.packed;
    TakeAcknowledgements(acks, viewpoint.plan.acknowledged);
    // A visit begins on the session, behind its S_JOINED and its walls. A client that gets only parts of snapshots is
    // given a whole one there too, since it holds back its rows, events and replies until then.
    const bool hasBaseline = acks.encodedAt != 0 && acks.encodedAt - acks.acknowledgedAt < kOldestBaseline;
    const bool mayUseLane = viewpoint.plan.route != SnapshotLane::Route::Session && hasBaseline;
    budgetBits_ =
        8 * (mayUseLane ? std::min(settings_.budgetBytes, viewpoint.plan.budgetBytes) : settings_.budgetBytes);
    acknowledged_ = Aged(acks.acknowledged, frame_.Number() - acks.acknowledgedAt);
    ages_ = TwoYoungest(acknowledged_);
    entries_.clear();
    enteringCount_ = 0;
    NoteOwn(baseline, viewpoint);

    const PackedWriter* everything = ChangesOfEverything(baseline, viewpoint);
    const bool isPartial = !everything && !ChooseEntries(baseline, viewpoint);
    baseline.partialStreak = isPartial ? baseline.partialStreak + 1 : 0;
    WriteHead(baseline, viewpoint);
    if (everything) writer_.ShareChanges(*everything);

    if (mayUseLane && FitsInDatagrams()) {
        SendDatagrams(baseline, *viewpoint.lane);
        acks.unannouncedTick = frame_.Tick();
    } else {
        for (const Entry& entry : entries_) WriteEntry(baseline, entry);
        writer_.FinishFrame(out, viewpoint.lane ? ++viewpoint.lane->serial : 0);
        // The session loses nothing.
        acks.unanswered.clear();
        Acknowledge(acks, frame_.Number());
        acks.unannouncedTick = 0;
    }
    if (enteringCount_ > 0) AdmitEntering(baseline);
    if (!isPartial && baseline.known.size() == frame_.LivingCount()) baseline.knewAllAt = frame_.Number();
    acks.encodedAt = frame_.Number();
    return everything != nullptr;
}

// In a small room everyone sees everything, and so in most ticks all clients with the same ages get the same changes,
// with no look at any thing. Null for any other client.
const PackedWriter* PackedEncoder::ChangesOfEverything(const Baseline& baseline, const Viewpoint& viewpoint) {
    const Acknowledgements& acks = *baseline.packed;
    const std::uint32_t olderFrame = frame_.Number() - ages_.older;
    if (ages_.older == 0 || baseline.knewAllAt != acks.encodedAt || acks.missedAt >= olderFrame ||
        frame_.LastUpset() > olderFrame || !filter_.ReachesEverything(viewpoint.own)) {
        return nullptr;
    }
    SharedChanges::Table* table = shared_.TableFor(ages_);
    if (!table) return nullptr;
    if (table->allAt != frame_.Number()) {
        table->allAt = frame_.Number();
        table->all.Begin(frame_.Tick(), 0, frame_.BusyNumbers());
        for (const Baseline::Known known : baseline.known) {
            if (frame_.Statuses()[known.id].changedAt + ages_.newer > frame_.Number())
                shared_.Write(table->all, {known.id, ages_}, shared_.Get(table, known.id, ages_));
        }
    }
    // The rest of a datagram is for the head.
    return table->all.SizeBytes() < std::min(budgetBits_ / 8, kPartBytes / 2) ? &table->all : nullptr;
}

// False if the snapshot is partial.
bool PackedEncoder::ChooseEntries(Baseline& baseline, const Viewpoint& viewpoint) {
    entriesBits_ = repeatedBits_ = markedLiving_ = 0;
    bool isWhole = ReviewKnown(baseline, viewpoint);
    if (repeatedBits_ >= std::min(budgetBits_, kUsualRepeatedBits)) {
        isWhole = false;
    } else if (markedLiving_ < frame_.LivingCount()) {
        filter_.FindEntering(viewpoint, [this](std::uint32_t id) { AddWhole(id, 0, Form::Entering); });
    }
    isWhole &= FitToBudget(baseline, viewpoint);
    if (enteringCount_ == 0) return isWhole;

    // A thing that enters takes the place of whatever the client has under its id.
    const std::span<Entry> entering = std::span(entries_).last(enteringCount_);
    std::ranges::sort(entering, {}, &Entry::id);
    std::erase_if(baseline.packed->leaving, [&](const Acknowledgements::Leaving& it) {
        return std::ranges::binary_search(entering, it.id, {}, &Entry::id);
    });
    return isWhole;
}

void PackedEncoder::NoteOwn(Baseline& baseline, const Viewpoint& viewpoint) const {
    Acknowledgements& acks = *baseline.packed;
    const std::uint32_t now = frame_.Number();
    if (baseline.own.x != viewpoint.own.x || baseline.own.y != viewpoint.own.y) acks.placeChangedAt = now;
    baseline.own.x = viewpoint.own.x;
    baseline.own.y = viewpoint.own.y;
    if (baseline.own != viewpoint.own) acks.characterChangedAt = now;
    baseline.own = viewpoint.own;

    const OwnStep* step = viewpoint.ownStep;
    if (!step) return;
    if (!baseline.ownStep) acks.stepBeganAt = now;
    if (!baseline.ownStep || baseline.ownStep->state != step->state) acks.stepStateChangedAt = now;
    if (!baseline.ownStep || acks.stepStateChangedAt == now || baseline.ownStep->height != step->height) {
        acks.stepChangedAt = now;
        baseline.ownStep = *step;
    }
}

// False if some that have left must wait: they get half of the budget.
bool PackedEncoder::ReviewKnown(Baseline& baseline, const Viewpoint& viewpoint) {
    const std::span<const TickFrame::Status> statuses = frame_.Statuses();
    const std::uint32_t now = frame_.Number();
    Acknowledgements& acks = *baseline.packed;
    // A thing that has been in every snapshot since this frame, in one shape, builds on the client's usual baselines.
    const std::uint32_t settledFrom = ages_.older == 0 ? 0 : now - ages_.older;
    SharedChanges::Table* table = ages_.older == 0 ? nullptr : shared_.TableFor(ages_);
    Prefetch(baseline.known.data(), std::span(baseline.known).size_bytes());
    Prefetch(acks.things.data(), std::span(acks.things).size_bytes());

    bool toldAll = true;
    std::uint32_t kept = 0;
    for (std::size_t index = 0, count = baseline.known.size(); index < count; ++index) {
        const std::uint32_t id = baseline.known[index].id;
        std::uint32_t exactAt = std::max(baseline.known[index].exactAt, baseline.knewAllAt);
        Acknowledgements::OfThing thing = acks.things[index];
        const TickFrame::Status& status = statuses[id];
        const bool isSettled = thing.missedAt < settledFrom && status.reshapedAt <= settledFrom;
        if (!isSettled) Confirm(thing, acks);
        const bool isRepeated = !isSettled && thing.confirmedAt == 0;
        const bool exists = status.bornAt <= exactAt;
        const bool stays = exists && filter_.StaysInView(id, viewpoint) &&
                           (!isRepeated || repeatedBits_ + WholeBits(id) <= kMostRepeatedBits);
        if (!stays && (isRepeated || kLeftBits * acks.leaving.size() < budgetBits_ / 2)) {
            acks.leaving.push_back({id, now});
            // It still hears the last events of what has gone. Another thing under the same id may enter at once.
            if (!exists && frame_.Things()[id].bornAt <= exactAt) filter_.Mark(id);
            continue;
        }
        filter_.Mark(id);
        if (!stays) {
            toldAll = false;
            NoteMissed(thing, acks);
        } else if (!isSettled) {
            ReviewUnsettled(id, kept, thing);
        } else if (status.changedAt + ages_.newer > now) {
            AddChange(id, kept, ages_, table);
        }
        markedLiving_ += exists ? 1 : 0;
        if (kept != index) baseline.details[kept] = baseline.details[index];
        acks.things[kept] = thing;
        baseline.known[kept++] = {id, stays ? now : exactAt};
    }
    baseline.known.resize(kept);
    baseline.details.resize(kept);
    acks.things.resize(kept);
    return toldAll;
}

// The acknowledged frames that had the thing, by their ages.
std::uint32_t PackedEncoder::UsableFrames(const Acknowledgements::OfThing& thing) const {
    return acknowledged_ & ~Aged(thing.missed, frame_.Number() - thing.missedAt);
}

void PackedEncoder::Confirm(Acknowledgements::OfThing& thing, const Acknowledgements& acks) const {
    if (thing.missedAt < acks.acknowledgedAt) {
        thing.confirmedAt = acks.acknowledgedAt;
    } else if (const std::uint32_t usable = UsableFrames(thing)) {
        thing.confirmedAt = frame_.Number() - TwoYoungest(usable).newer;
    }
}

void PackedEncoder::NoteMissed(Acknowledgements::OfThing& thing, Acknowledgements& acks) const {
    Confirm(thing, acks);
    thing.missed = Aged(thing.missed, frame_.Number() - thing.missedAt) | 1;
    thing.missedAt = acks.missedAt = frame_.Number();
}

void PackedEncoder::ReviewUnsettled(std::uint32_t id, std::uint32_t knownAt, const Acknowledgements::OfThing& thing) {
    const TickFrame::Status& status = frame_.Statuses()[id];
    if (thing.confirmedAt < status.reshapedAt) {
        AddWhole(id, knownAt, thing.confirmedAt == 0 ? Form::Repeated : Form::Reshaped);
    } else if (thing.confirmedAt < status.changedAt) {
        const std::uint32_t sinceReshaped = ~Aged(~1U, frame_.Number() - status.reshapedAt);
        const BaselineAges ages = TwoYoungest(UsableFrames(thing) & sinceReshaped);
        AddChange(id, knownAt, ages, shared_.TableFor(ages));
    }
}

inline void PackedEncoder::AddChange(std::uint32_t id, std::uint32_t knownAt, BaselineAges ages,
                                     SharedChanges::Table* table) {
    const SharedChanges::Encoded encoded = shared_.Get(table, id, ages);
    // Built in place: a copy would wait for its narrow fields to be stored before it could load them as wide ones.
    Entry& entry = entries_.emplace_back();
    entry.encoded = encoded;
    entry.id = id;
    entry.knownAt = knownAt;
    entry.ages = ages;
    entriesBits_ += kIdBits + encoded.sizeBits;
}

std::uint32_t PackedEncoder::WholeBits(std::uint32_t id) {
    return static_cast<std::uint32_t>(8 * wholeThings_.Get(id, SnapshotWriter::Form::Thing).size());
}

void PackedEncoder::AddWhole(std::uint32_t id, std::uint32_t knownAt, Form form) {
    const std::uint32_t sizeBits = WholeBits(id);
    entries_.push_back({.encoded = {.sizeBits = sizeBits}, .id = id, .knownAt = knownAt, .form = form});
    entriesBits_ += kIdBits + sizeBits;
    if (form == Form::Repeated) repeatedBits_ += kIdBits + sizeBits;
    if (form == Form::Entering) ++enteringCount_;
}

// False if some entries had to go. The last that stays may pass the budget.
bool PackedEncoder::FitToBudget(Baseline& baseline, const Viewpoint& viewpoint) {
    // What is repeated takes no more than half of the budget from the rest, so that the surroundings keep moving.
    const std::size_t fixedBits = kLeftBits * baseline.packed->leaving.size() + repeatedBits_;
    const std::size_t roomBits =
        std::min(budgetBits_ - std::min(fixedBits, budgetBits_ / 2), kMostBits - std::min(fixedBits, kMostBits));
    if (entriesBits_ - repeatedBits_ <= roomBits) return true;

    const auto optional = std::ranges::partition(entries_, [](const Entry& it) { return it.form == Form::Repeated; });
    for (Entry& entry : optional) {
        const std::uint32_t waited =
            1 + (entry.form == Form::Entering ? baseline.partialStreak : baseline.details[entry.knownAt].timesPutOff);
        entry.rank = filter_.RankOf(entry.id, waited, viewpoint.own);
    }
    const auto sizeOf = [](const Entry& entry) { return kIdBits + entry.encoded.sizeBits; };
    OrderWithinBudget(std::span(optional.begin(), optional.end()), 0, roomBits, sizeOf);
    auto end = optional.begin();
    for (std::size_t usedBits = 0; end != optional.end() && usedBits < roomBits; ++end) usedBits += sizeOf(*end);
    const bool keepsAll = end == entries_.end();
    for (auto next = optional.begin(); next != optional.end(); ++next) {
        if (next->form == Form::Entering) continue;
        std::uint32_t& timesPutOff = baseline.details[next->knownAt].timesPutOff;
        timesPutOff = next < end ? 0 : timesPutOff + 1;
        if (next < end) continue;
        NoteMissed(baseline.packed->things[next->knownAt], *baseline.packed);
        // The client has other values than this frame's, but the same thing.
        baseline.known[next->knownAt].exactAt = frame_.Number() - 1;
    }
    entries_.erase(end, entries_.end());

    // As they were before: the known things in order, and then those that enter.
    const auto entering = std::ranges::partition(entries_, [](const Entry& it) { return it.form != Form::Entering; });
    std::ranges::sort(entries_.begin(), entering.begin(), {}, &Entry::id);
    enteringCount_ = entering.size();
    return keepsAll;
}

// Merges the entering things into the baseline by id. It works from the back, so that nothing moves twice.
void PackedEncoder::AdmitEntering(Baseline& baseline) {
    Acknowledgements& acks = *baseline.packed;
    std::size_t end = baseline.known.size();
    baseline.known.resize(end + enteringCount_);
    baseline.details.resize(end + enteringCount_);
    acks.things.resize(end + enteringCount_);
    for (std::size_t shift = enteringCount_; shift > 0; --shift) {
        const std::uint32_t id = std::span(entries_).last(enteringCount_)[shift - 1].id;
        const std::span<const Baseline::Known> rest = std::span(baseline.known).first(end);
        const auto place =
            static_cast<std::size_t>(std::ranges::upper_bound(rest, id, {}, &Baseline::Known::id) - rest.begin());
        const auto insert = [&](auto& list, const auto& value) {
            std::copy_backward(list.data() + place, list.data() + end, list.data() + end + shift);
            list[place + shift - 1] = value;
        };
        insert(baseline.known, Baseline::Known{id, frame_.Number()});
        insert(baseline.details, Baseline::Details{.enteredTick = frame_.Tick()});
        insert(acks.things, Acknowledgements::OfThing{.missedAt = frame_.Number() - 1, .missed = ~0U});
        end = place;
    }
    acks.missedAt = std::max(acks.missedAt, frame_.Number() - 1);
    baseline.allRowsAt = 0;
}

void PackedEncoder::WriteHead(const Baseline& baseline, const Viewpoint& viewpoint) {
    const Acknowledgements& acks = *baseline.packed;
    writer_.Begin(frame_.Tick(), 0, frame_.BusyNumbers());
    writer_.AddLastInput(viewpoint.lastInput);
    if (acks.placeChangedAt > acks.acknowledgedAt) writer_.AddPlace(baseline.own);
    if (acks.characterChangedAt > acks.acknowledgedAt) writer_.AddCharacter(baseline.own);
    if (baseline.ownStep && acks.stepChangedAt > acks.acknowledgedAt)
        writer_.AddOwnStep(*baseline.ownStep, acks.stepBeganAt > acks.acknowledgedAt,
                           acks.stepStateChangedAt > acks.acknowledgedAt);
    for (const Acknowledgements::Leaving& leaving : acks.leaving) writer_.AddLeft(leaving.id);
    if (baseline.partialStreak > 0) writer_.MarkPartial();
}

inline void PackedEncoder::WriteEntry(const Baseline& baseline, const Entry& entry) {
    if (entry.form == Form::Change) {
        shared_.Write(writer_, {entry.id, entry.ages}, entry.encoded);
        return;
    }
    std::uint32_t entered = entry.form == Form::Reshaped ? 0 : 1;
    if (entry.form == Form::Repeated) entered += frame_.Tick() - baseline.details[entry.knownAt].enteredTick;
    writer_.AddThing(wholeThings_.Get(entry.id, SnapshotWriter::Form::Thing), entered);
}

// Once the head has been written. A snapshot with a piece that no datagram can hold goes on the session.
bool PackedEncoder::FitsInDatagrams() const {
    constexpr std::size_t kLargestBytes = kPartBytes - PackedWriter::kMostOverheadBytes;
    const auto fits = [](const Entry& entry) { return entry.encoded.sizeBits < 8 * kLargestBytes; };
    return writer_.SizeBytes() < kLargestBytes && std::ranges::all_of(entries_, fits);
}

void PackedEncoder::SendDatagrams(Baseline& baseline, SnapshotLane& lane) {
    Acknowledgements::Unanswered sent{frame_.Number(), 0, 0};
    const auto send = [&](bool hasMore) {
        datagram_.clear();
        writer_.FinishDatagram(datagram_, lane.serial, hasMore);
        sent.lastDatagram = lane.Enqueue(datagram_);
        if (sent.firstDatagram == 0) sent.firstDatagram = sent.lastDatagram;
    };
    std::uint32_t part = 0;
    for (const Entry& entry : entries_) {
        if (writer_.SizeBytes() + entry.encoded.sizeBits / 8 > kPartBytes) {
            send(true);
            writer_.Begin(frame_.Tick(), ++part, frame_.BusyNumbers());
        }
        WriteEntry(baseline, entry);
    }
    send(false);
    baseline.packed->unanswered.push_back(sent);
}

}  // namespace tickroom::detail
