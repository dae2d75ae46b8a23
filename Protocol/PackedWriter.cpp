#include "Protocol/PackedWriter.h"

#include <cstdint>

#include "EngineServerHandler.h"
#include "Protocol/SnapshotWriter.h"
#include "Protocol/WireBytes.h"

namespace tickroom::detail {
namespace {

using Packed = wire::S_PACKED_SNAPSHOT;

// The two forms share the bytes of these fields.
static_assert(int{Packed::kThingsFieldNumber} == int{wire::S_SNAPSHOT::kThingsFieldNumber});
static_assert(int{Packed::kCharacterFieldNumber} == int{wire::S_SNAPSHOT::kCharacterFieldNumber});

}  // namespace

void PackedWriter::Begin(std::uint32_t tick, std::uint32_t part, std::uint32_t busyNumbers) {
    fields_.clear();
    left_.clear();
    entered_.clear();
    changes_.Clear();
    changes_.PutGolomb(busyNumbers, kBusyNumbersOrder);
    lastHead_ = {};
    PutField(fields_, Packed::kTickFieldNumber, tick);
    PutField(fields_, Packed::kPartFieldNumber, part);
}

void PackedWriter::AddLastInput(std::uint32_t lastInput) {
    PutField(fields_, Packed::kLastInputFieldNumber, lastInput);
}

void PackedWriter::AddPlace(const OwnState& own) {
    PutFloat(fields_, Packed::kXFieldNumber, own.x);
    PutFloat(fields_, Packed::kYFieldNumber, own.y);
}

void PackedWriter::AddCharacter(const OwnState& own) {
    AppendCharacter(fields_, own);
}

void PackedWriter::AddOwnStep(const OwnStep& step, bool withFunction, bool withState) {
    PutSized(fields_, Packed::kOwnStepFieldNumber, [&] {
        if (withFunction) PutBytes(fields_, wire::OwnStep::kFunctionFieldNumber, AsBytes(step.function));
        PutFloat(fields_, wire::OwnStep::kHeightFieldNumber, step.height);
        if (withState) PutBytes(fields_, wire::OwnStep::kStateFieldNumber, AsBytes(step.state));
    });
}

void PackedWriter::AddLeft(std::uint32_t id) {
    PutVarint(left_, id);
}

void PackedWriter::MarkPartial() {
    PutField(fields_, Packed::kPartialFieldNumber, 1);
}

void PackedWriter::AddThing(ConstBytes thing, std::uint32_t entered) {
    Append(fields_, thing);
    PutVarint(entered_, entered);
}

void PackedWriter::AppendFields(ByteList& out, std::uint32_t serial) const {
    Append(out, fields_);
    PutField(out, Packed::kSerialFieldNumber, serial);
    if (!left_.empty()) PutBytes(out, Packed::kLeftFieldNumber, left_);
    if (!entered_.empty()) PutBytes(out, Packed::kEnteredFieldNumber, entered_);
    if (lastHead_.id == 0) return;
    PutTag(out, Packed::kChangesFieldNumber, WireType::Sized);
    PutVarint(out, changes_.SizeBytes());
    Append(out, changes_.Bytes());
}

void PackedWriter::FinishFrame(ByteList& out, std::uint32_t serial) const {
    PutFrame(out, EngineServerHandler::PKT_S_PACKED_SNAPSHOT, [&] { AppendFields(out, serial); });
}

void PackedWriter::FinishDatagram(ByteList& out, std::uint32_t serial, bool hasMore) const {
    AppendFields(out, serial);
    PutField(out, Packed::kMoreFieldNumber, hasMore ? 1 : 0);
}

}  // namespace tickroom::detail
