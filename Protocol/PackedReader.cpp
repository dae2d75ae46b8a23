#include "Protocol/PackedReader.h"

#include <cstddef>
#include <cstdint>
#include <span>

#include "Protocol/PackedChanges.h"
#include "ServerCore/Base/Prefetch.h"
#include "Tickroom.pb.h"

namespace tickroom::detail {

std::size_t ThingHistory::SizeUpTo(std::uint32_t tick) const {
    std::size_t size = states_.size();
    while (size > 0 && static_cast<std::uint32_t>(states_[size - stateSize_]) > tick) size -= stateSize_;
    return size;
}

std::span<const std::int32_t> ThingHistory::At(std::uint32_t tick) const {
    const std::size_t size = SizeUpTo(tick);
    return size == 0 ? std::span<const std::int32_t>() : std::span(states_).first(size).last(stateSize_ - 1);
}

void ThingHistory::ForgetBefore(std::uint32_t tick) {
    const std::size_t size = SizeUpTo(tick);
    if (size > 0) states_.erase(states_.begin(), states_.begin() + static_cast<std::ptrdiff_t>(size - stateSize_));
}

// A thing whose components have changed starts afresh, since no change builds on its earlier shape.
void ThingHistory::Add(std::uint32_t tick, std::span<const std::int32_t> numbers) {
    if (numbers.size() + 1 != stateSize_) states_.clear();
    stateSize_ = static_cast<std::uint32_t>(numbers.size() + 1);
    if (states_.size() > std::size_t{kOldestBaseline} * stateSize_)
        states_.erase(states_.begin(), states_.begin() + stateSize_);
    states_.push_back(static_cast<std::int32_t>(tick));
    states_.insert(states_.end(), numbers.begin(), numbers.end());
}

const char* PackedReader::ApplyHead(const PackedSnapshot& snapshot) {
    const wire::S_PACKED_SNAPSHOT& first = *snapshot.parts.front();
    if (first.tick() <= world_.tick_) return "a snapshot that is no later than the last";
    world_.tick_ = first.tick();
    world_.isPartial_ = first.partial() || !snapshot.hasAllParts;
    if (first.part() != 0) return nullptr;
    world_.lastInput_ = first.last_input();
    if (first.has_x()) world_.own_.x = first.x();
    if (first.has_y()) world_.own_.y = first.y();
    if (first.has_character()) world_.SetCharacter(first.character());
    return nullptr;
}

const char* PackedReader::Apply(const PackedSnapshot& snapshot, const ThingCallback& onEntered,
                                const ThingCallback& onLeft) {
    if (const char* fault = ApplyHead(snapshot)) return fault;
    for (const std::uint32_t id : snapshot.parts.front()->left()) {
        if (world_.Find(id)) world_.Remove(id, onLeft);
    }
    entered_.clear();
    for (const wire::S_PACKED_SNAPSHOT* part : snapshot.parts) {
        if (const char* fault = ApplyThings(*part, onLeft)) return fault;
        if (const char* fault = ApplyChanges(*part)) return fault;
    }
    // Last, so that a callback finds the things that this one refers to.
    for (const std::uint32_t id : entered_) {
        if (onEntered) onEntered(*world_.Find(id));
    }
    return nullptr;
}

const char* PackedReader::ApplyThings(const wire::S_PACKED_SNAPSHOT& part, const ThingCallback& onLeft) {
    if (part.things_size() != part.entered_size()) return "things without the ticks at which they entered";
    for (int index = 0; index < part.things_size(); ++index) {
        const wire::Thing& sent = part.things(index);
        const std::uint32_t entered = part.entered(index);
        const std::uint32_t enteredAt = part.tick() + 1 - entered;
        const Thing* known = world_.Find(sent.id());
        if (entered > part.tick() || (entered == 0 && !known)) return "a thing that never entered";
        const bool isNew = entered != 0 && (!known || known->history.enteredAt != enteredAt);
        if (isNew && known) world_.Remove(sent.id(), onLeft);

        Thing* thing = world_.Put(sent);
        if (!thing) return "a thing that does not fit the schema";
        thing->history.Add(part.tick(), thing->numbers);
        if (!isNew) continue;
        thing->history.enteredAt = enteredAt;
        entered_.push_back(thing->id);
    }
    return nullptr;
}

const char* PackedReader::ApplyChanges(const wire::S_PACKED_SNAPSHOT& part) {
    if (part.changes().empty()) return nullptr;
    if (part.changes().size() >= world_.things_.size()) {
        for (const Thing& thing : world_.things_) {
            Prefetch(thing.numbers.data());
            Prefetch(thing.history.Memory(), 2 * (thing.numbers.size() + 1) * sizeof(std::int32_t));
        }
    }
    BitReader bits(AsBytes(part.changes()));
    const auto busyNumbers = static_cast<std::uint32_t>(bits.TakeGolomb(kBusyNumbersOrder));
    for (ChangeHead head; !bits.IsAtEnd();) {
        if (!ReadChangeHead(bits, head) || !world_.Find(head.id)) return "a change that fits no thing";
        Thing& thing = world_.things_[world_.places_[head.id] - 1];
        const std::uint32_t oldestAge = head.ages.older != 0 ? head.ages.older : head.ages.newer;
        Baselines from{.ages = head.ages, .busyNumbers = busyNumbers};
        if (oldestAge == 0) {
            zeros_.resize(thing.numbers.size());
            from.newer = from.older = zeros_;
        } else if (oldestAge < part.tick()) {
            thing.history.ForgetBefore(part.tick() - oldestAge);
            from.newer = thing.history.At(part.tick() - head.ages.newer);
            from.older = thing.history.At(part.tick() - oldestAge);
        }
        if (from.older.size() != thing.numbers.size()) return "a change from a state that the client never had";
        if (!ReadChange(bits, from, thing.numbers)) return "a change that does not fit its thing";
        thing.history.Add(part.tick(), thing.numbers);
    }
    return bits.HasFailed() ? "changes that end too soon" : nullptr;
}

bool PackedReader::HasPassedOn(std::uint32_t id) const {
    const Thing* thing = world_.Find(id);
    return thing && thing->history.enteredAt > world_.rowsTick_;
}

}  // namespace tickroom::detail
