#include "Protocol/SnapshotWriter.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "EngineServerHandler.h"
#include "Protocol/WireBytes.h"

namespace tickroom::detail {
namespace {

using Snapshot = wire::S_SNAPSHOT;

}  // namespace

void AppendThing(ByteList& out, std::uint32_t id, std::span<const std::uint32_t> components,
                 std::span<const std::int32_t> numbers, std::span<const std::string> texts) {
    PutSized(out, Snapshot::kThingsFieldNumber, [&] {
        PutField(out, wire::Thing::kIdFieldNumber, id);
        PutSized(out, wire::Thing::kComponentsFieldNumber, [&] {
            for (const std::uint32_t component : components) PutVarint(out, component);
        });
        PutNumbersAndTexts<wire::Thing>(out, numbers, texts);
    });
}

void AppendValues(ByteList& out, std::uint32_t id, std::span<const std::int32_t> numbers) {
    PutVarint(out, id);
    for (const std::int32_t number : numbers) PutSigned(out, number);
}

void AppendDeltas(ByteList& out, std::uint32_t id, std::span<const std::int32_t> before,
                  std::span<const std::int32_t> after) {
    PutVarint(out, id);
    for (std::size_t first = 0; first < after.size(); first += 32) {
        std::uint32_t mask = 0;
        for (std::size_t index = first; index < std::min(first + 32, after.size()); ++index) {
            mask |= static_cast<std::uint32_t>(before[index] != after[index]) << (index - first);
        }
        PutVarint(out, mask);
    }
    for (std::size_t index = 0; index < after.size(); ++index) {
        const std::uint32_t change =
            static_cast<std::uint32_t>(after[index]) - static_cast<std::uint32_t>(before[index]);
        if (change != 0) PutSigned(out, static_cast<std::int32_t>(change));
    }
}

void AppendCharacter(ByteList& out, const OwnState& own) {
    PutSized(out, Snapshot::kCharacterFieldNumber, [&] {
        PutField(out, wire::Character::kThingFieldNumber, own.thing);
        PutFloat(out, wire::Character::kSpeedFieldNumber, own.speed);
        PutFloat(out, wire::Character::kRadiusFieldNumber, own.radius);
        PutField(out, wire::Character::kBlockedByFieldNumber, own.blockedBy);
    });
}

void AppendEvent(ByteList& out, std::uint32_t type, std::span<const std::int32_t> numbers,
                 std::span<const std::string> texts) {
    PutFrame(out, EngineServerHandler::PKT_S_EVENT, [&] {
        PutField(out, wire::S_EVENT::kTypeFieldNumber, type);
        PutNumbersAndTexts<wire::S_EVENT>(out, numbers, texts);
    });
}

void SnapshotWriter::Begin(std::uint32_t tick, std::uint32_t lastInput) {
    head_.clear();
    left_.clear();
    for (ByteList& part : parts_) part.clear();
    PutField(head_, Snapshot::kTickFieldNumber, tick);
    PutField(head_, Snapshot::kLastInputFieldNumber, lastInput);
}

void SnapshotWriter::AddOwn(const OwnState& known, const OwnState& now) {
    if (known.x != now.x) PutFloat(head_, Snapshot::kXFieldNumber, now.x);
    if (known.y != now.y) PutFloat(head_, Snapshot::kYFieldNumber, now.y);
    if (OwnState{known.thing, known.speed, known.radius, known.blockedBy, now.x, now.y} == now) return;
    AppendCharacter(head_, now);
}

void SnapshotWriter::AddOwnStep(const OwnStep* known, const OwnStep& now) {
    if (known && known->height == now.height && known->state == now.state) return;
    PutSized(head_, Snapshot::kOwnStepFieldNumber, [&] {
        if (!known) PutBytes(head_, wire::OwnStep::kFunctionFieldNumber, AsBytes(now.function));
        if (!known || known->height != now.height) PutFloat(head_, wire::OwnStep::kHeightFieldNumber, now.height);
        if (!known || known->state != now.state) PutBytes(head_, wire::OwnStep::kStateFieldNumber, AsBytes(now.state));
    });
}

void SnapshotWriter::AddLeft(std::uint32_t id) {
    PutVarint(left_, id);
}

void SnapshotWriter::MarkPartial() {
    PutField(head_, Snapshot::kPartialFieldNumber, 1);
}

void SnapshotWriter::Finish(ByteList& out) const {
    PutFrame(out, EngineServerHandler::PKT_S_SNAPSHOT, [&] {
        const auto& [things, values, deltas] = parts_;
        out.insert(out.end(), head_.begin(), head_.end());
        if (!left_.empty()) PutBytes(out, Snapshot::kLeftFieldNumber, left_);
        out.insert(out.end(), things.begin(), things.end());
        if (!values.empty()) PutBytes(out, Snapshot::kValuesFieldNumber, values);
        if (!deltas.empty()) PutBytes(out, Snapshot::kDeltasFieldNumber, deltas);
    });
}

}  // namespace tickroom::detail
