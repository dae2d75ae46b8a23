#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "GameServer/Replication/TickFrame.h"
#include "Protocol/SnapshotWriter.h"

namespace tickroom::detail {

// Things in full. Each is encoded when a client first needs it, and serves all clients until the thing changes. It is a
// part of one SnapshotEncoder.
class WholeThings {
public:
    explicit WholeThings(const TickFrame& frame) : frame_(frame) {}

    void BeginFrame() { encoded_.resize(frame_.Statuses().size()); }

    // The form is Thing or Values. The bytes last until the next frame.
    ConstBytes Get(std::uint32_t id, SnapshotWriter::Form form) {
        Encoded& whole = encoded_[id][static_cast<std::size_t>(form)];
        if (whole.encodedAt >= frame_.Statuses()[id].changedAt) return whole.bytes;
        const TickFrame::Thing& thing = frame_.Things()[id];
        whole.bytes.clear();
        if (form == SnapshotWriter::Form::Values) {
            AppendValues(whole.bytes, id, thing.values.numbers);
        } else {
            AppendThing(whole.bytes, id, thing.components, thing.values.numbers, thing.values.Texts());
        }
        whole.encodedAt = frame_.Number();
        return whole.bytes;
    }

private:
    struct Encoded {
        ByteList bytes;
        std::uint32_t encodedAt = 0;
    };

    const TickFrame& frame_;
    std::vector<std::array<Encoded, 2>> encoded_;  // by id, and then by form
};

}  // namespace tickroom::detail
