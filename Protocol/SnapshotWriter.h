#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "Protocol/Messages.h"
#include "ServerCore/Base/Bytes.h"

// Writes S_SNAPSHOT and S_EVENT by hand. A thing's bytes are encoded once, and each viewer's packet only joins them;
// the result is plain Protobuf. ReplicatedWorld reads it.

namespace tickroom::detail {

// Each of these appends one thing's share of the field that it is named after.
void AppendThing(ByteList& out, std::uint32_t id, std::span<const std::uint32_t> components,
                 std::span<const std::int32_t> numbers, std::span<const std::string> texts);
void AppendValues(ByteList& out, std::uint32_t id, std::span<const std::int32_t> numbers);
void AppendDeltas(ByteList& out, std::uint32_t id, std::span<const std::int32_t> before,
                  std::span<const std::int32_t> after);
// The field `character`.
void AppendCharacter(ByteList& out, const OwnState& own);

// A whole frame.
void AppendEvent(ByteList& out, std::uint32_t type, std::span<const std::int32_t> numbers,
                 std::span<const std::string> texts);

// Collects one snapshot at a time, and keeps its memory for the next.
class SnapshotWriter {
public:
    enum class Form : std::uint8_t { Thing, Values, Deltas };

    void Begin(std::uint32_t tick, std::uint32_t lastInput);
    void AddOwn(const OwnState& known, const OwnState& now);
    // `known` is null for a client that has been told nothing.
    void AddOwnStep(const OwnStep* known, const OwnStep& now);
    void AddLeft(std::uint32_t id);
    void Add(Form form, ConstBytes bytes) {
        ByteList& part = parts_[static_cast<std::size_t>(form)];
        part.insert(part.end(), bytes.begin(), bytes.end());
    }
    void MarkPartial();

    std::size_t SizeBytes() const { return left_.size() + parts_[0].size() + parts_[1].size() + parts_[2].size(); }
    // Appends the frame.
    void Finish(ByteList& out) const;

private:
    ByteList head_;
    ByteList left_;
    std::array<ByteList, 3> parts_;
};

}  // namespace tickroom::detail
