#pragma once

#include <cstddef>
#include <cstdint>

#include "Protocol/Messages.h"
#include "Protocol/PackedChanges.h"

namespace tickroom::detail {

// Writes one part of an S_PACKED_SNAPSHOT by hand, from pieces that were encoded once for all clients. It keeps its
// memory for the next.
class PackedWriter {
public:
    // No thing or change adds more than this to its own size, and finishing a part adds no more either.
    static constexpr std::size_t kMostOverheadBytes = 24;

    void Begin(std::uint32_t tick, std::uint32_t part, std::uint32_t busyNumbers);

    // These are for part 0.
    void AddLastInput(std::uint32_t lastInput);
    void AddPlace(const OwnState& own);
    void AddCharacter(const OwnState& own);
    void AddOwnStep(const OwnStep& step, bool withFunction, bool withState);
    void AddLeft(std::uint32_t id);
    void MarkPartial();

    // The bytes are from AppendThing.
    void AddThing(ConstBytes thing, std::uint32_t entered);
    // In the order of the ids. The bits are from WriteChange.
    void AddChange(const ChangeHead& head, const std::uint64_t* words, std::size_t sizeBits) {
        WriteChangeHead(changes_, lastHead_, head);
        lastHead_ = head;
        changes_.PutWords(words, sizeBits);
    }
    // In place of its own changes, those of another part that has the same busy numbers.
    void ShareChanges(const PackedWriter& other) {
        changes_.Clear();
        changes_.PutWords(other.changes_.Words().data(), other.changes_.SizeBits());
        lastHead_ = other.lastHead_;
    }

    std::size_t SizeBytes() const { return fields_.size() + left_.size() + entered_.size() + changes_.SizeBytes(); }

    // Appends a frame for the session.
    void FinishFrame(ByteList& out, std::uint32_t serial) const;
    // Appends the bare message.
    void FinishDatagram(ByteList& out, std::uint32_t serial, bool hasMore) const;

private:
    void AppendFields(ByteList& out, std::uint32_t serial) const;

    ByteList fields_;
    ByteList left_;
    ByteList entered_;
    BitWriter changes_;
    ChangeHead lastHead_;
};

}  // namespace tickroom::detail
