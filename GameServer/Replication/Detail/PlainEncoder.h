#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "GameServer/Replication/Baseline.h"
#include "GameServer/Replication/Detail/ViewFilter.h"
#include "GameServer/Replication/Detail/WholeThings.h"

namespace tickroom::detail {

// Makes S_SNAPSHOT, in which each change builds on the snapshot before. It is a part of one SnapshotEncoder.
class PlainEncoder {
public:
    PlainEncoder(const TickFrame& frame, const ViewSettings& settings, ViewFilter& filter, WholeThings& wholeThings)
        : frame_(frame), settings_(settings), filter_(filter), wholeThings_(wholeThings) {}

    // In a small room everyone sees everything, and so in most ticks all get the same bytes, with no look at any thing.
    // The filter then has no marks.
    bool TakesAllDeltas(const Baseline& baseline, const Viewpoint& viewpoint) const;
    // Appends the frame.
    void Encode(Baseline& baseline, const Viewpoint& viewpoint, bool takesAllDeltas, ByteList& out);

private:
    using Form = SnapshotWriter::Form;

    struct Change {
        ConstBytes bytes;
        std::uint32_t id;
        std::uint32_t knownAt;  // its index in the baseline; kEntering if it has none
        Form form;
        float rank;
    };
    static constexpr std::uint32_t kEntering = 0xFFFF'FFFF;

    void WriteChanges(Baseline& baseline, const Viewpoint& viewpoint);
    bool ReviewKnown(Baseline& baseline, const Viewpoint& viewpoint);
    void AddChange(std::uint32_t id, std::uint32_t knownAt, Form form);
    void SortNearestFirst(const Baseline& baseline, const Viewpoint& viewpoint);

    const TickFrame& frame_;
    const ViewSettings& settings_;
    ViewFilter& filter_;
    WholeThings& wholeThings_;

    // For the client in hand.
    std::size_t markedLiving_ = 0;
    std::vector<Change> changes_;
    std::size_t changesBytes_ = 0;
    SnapshotWriter writer_;
};

}  // namespace tickroom::detail
