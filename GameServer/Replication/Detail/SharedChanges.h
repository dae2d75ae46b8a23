#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "GameServer/Replication/TickFrame.h"
#include "Protocol/PackedWriter.h"

namespace tickroom::detail {

// The packed changes of this frame. Clients differ only in the ages of their baselines, and most have one of a few, so
// a change is encoded when the first client needs it and then serves the others. It is a part of one SnapshotEncoder.
class SharedChanges {
public:
    // Up to 64 bits lie in `bits` itself. For more, that is where they begin among the long changes' words.
    struct Encoded {
        std::uint64_t bits = 0;
        std::uint32_t sizeBits = 0;
        std::uint32_t frame = 0;
    };

    // The changes from one pair of ages.
    struct Table {
        BaselineAges ages;
        std::uint32_t frame = 0;
        std::vector<Encoded> byId;
        // Those of all things, for the clients who see everything. It is made when the first of them needs it.
        PackedWriter all;
        std::uint32_t allAt = 0;
    };

    explicit SharedChanges(const TickFrame& frame) : frame_(frame) {}

    void BeginFrame() { longChanges_.clear(); }

    // Null if this frame has used up its tables.
    Table* TableFor(BaselineAges ages);
    // The table is null, or else the one for those ages.
    Encoded Get(Table* table, std::uint32_t id, BaselineAges ages) {
        if (!table) return Encode(id, ages);
        Encoded& encoded = table->byId[id];
        if (encoded.frame != frame_.Number()) encoded = Encode(id, ages);
        return encoded;
    }

    void Write(PackedWriter& out, const ChangeHead& head, const Encoded& encoded) const {
        out.AddChange(head, encoded.sizeBits <= 64 ? &encoded.bits : &longChanges_[encoded.bits], encoded.sizeBits);
    }

private:
    // Each takes 16 bytes for every thing of the room.
    static constexpr std::size_t kMostTables = 12;

    Encoded Encode(std::uint32_t id, BaselineAges ages);

    const TickFrame& frame_;
    std::vector<std::unique_ptr<Table>> tables_;
    std::vector<std::uint64_t> longChanges_;
    BitWriter bits_;
    std::vector<std::int32_t> zeros_;
};

}  // namespace tickroom::detail
