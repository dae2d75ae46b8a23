#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "GameServer/Replication/Baseline.h"
#include "GameServer/Replication/Detail/SharedChanges.h"
#include "GameServer/Replication/Detail/ViewFilter.h"
#include "GameServer/Replication/Detail/WholeThings.h"
#include "Protocol/PackedWriter.h"

namespace tickroom::detail {

// Makes S_PACKED_SNAPSHOT, in which each change builds on the two newest snapshots that had its thing and that the
// client has acknowledged. Whatever else the client must learn is repeated until it has acknowledged that too.
//
// A client that has all parts of a snapshot has every thing that entered before it, whatever it lost earlier. The rows,
// which go on the session, rely on that. So the budget never puts off the repetition of a thing that has entered.
//
// It is a part of one SnapshotEncoder.
class PackedEncoder {
public:
    PackedEncoder(const TickFrame& frame, const ViewSettings& settings, ViewFilter& filter, WholeThings& wholeThings)
        : frame_(frame), settings_(settings), filter_(filter), wholeThings_(wholeThings), shared_(frame) {}

    void BeginFrame() { shared_.BeginFrame(); }
    // Gives the snapshot to the client's lane, or else appends a frame for the session. Returns true if the client sees
    // everything, and the filter therefore has no marks.
    bool Encode(Baseline& baseline, const Viewpoint& viewpoint, ByteList& out);

private:
    enum class Form : std::uint8_t {
        Change,
        Reshaped,  // in full, since its components or texts have changed
        Repeated,  // in full, since it has entered and that is not acknowledged
        Entering,
    };

    // What the snapshot is to say of one thing.
    struct Entry {
        // Of a thing in full, only the size is set.
        SharedChanges::Encoded encoded;
        std::uint32_t id;
        // Its index in the baseline, unless it is entering.
        std::uint32_t knownAt;
        BaselineAges ages;
        Form form;
        float rank;
    };

    void NoteOwn(Baseline& baseline, const Viewpoint& viewpoint) const;
    const PackedWriter* ChangesOfEverything(const Baseline& baseline, const Viewpoint& viewpoint);

    bool ChooseEntries(Baseline& baseline, const Viewpoint& viewpoint);
    bool ReviewKnown(Baseline& baseline, const Viewpoint& viewpoint);
    void ReviewUnsettled(std::uint32_t id, std::uint32_t knownAt, const Acknowledgements::OfThing& thing);
    void Confirm(Acknowledgements::OfThing& thing, const Acknowledgements& acks) const;
    void NoteMissed(Acknowledgements::OfThing& thing, Acknowledgements& acks) const;
    std::uint32_t UsableFrames(const Acknowledgements::OfThing& thing) const;
    void AddChange(std::uint32_t id, std::uint32_t knownAt, BaselineAges ages, SharedChanges::Table* table);
    std::uint32_t WholeBits(std::uint32_t id);
    void AddWhole(std::uint32_t id, std::uint32_t knownAt, Form form);
    bool FitToBudget(Baseline& baseline, const Viewpoint& viewpoint);
    void AdmitEntering(Baseline& baseline);

    void WriteHead(const Baseline& baseline, const Viewpoint& viewpoint);
    void WriteEntry(const Baseline& baseline, const Entry& entry);
    bool FitsInDatagrams() const;
    void SendDatagrams(Baseline& baseline, SnapshotLane& lane);

    const TickFrame& frame_;
    const ViewSettings& settings_;
    ViewFilter& filter_;
    WholeThings& wholeThings_;
    SharedChanges shared_;

    // For the client in hand. Bit i of the mask is set if it has acknowledged the frame i before this one, and the ages
    // are the two lowest of those.
    std::uint32_t acknowledged_ = 0;
    BaselineAges ages_;
    std::size_t budgetBits_ = 0;
    std::size_t markedLiving_ = 0;
    // The known things in the order of their ids, and then those that enter.
    std::vector<Entry> entries_;
    std::size_t entriesBits_ = 0;
    std::size_t repeatedBits_ = 0;
    std::size_t enteringCount_ = 0;
    PackedWriter writer_;
    ByteList datagram_;
};

}  // namespace tickroom::detail
