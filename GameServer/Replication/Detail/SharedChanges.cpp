#include "GameServer/Replication/Detail/SharedChanges.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace tickroom::detail {

// The tables of this frame come first, so the search ends at the first that is free.
SharedChanges::Table* SharedChanges::TableFor(BaselineAges ages) {
    for (std::size_t index = 0; index < kMostTables; ++index) {
        if (index == tables_.size()) tables_.push_back(std::make_unique<Table>());
        Table& table = *tables_[index];
        if (table.frame != frame_.Number()) {
            table.frame = frame_.Number();
            table.ages = ages;
            table.byId.resize(frame_.Statuses().size());
        }
        if (table.ages == ages) return &table;
    }
    return nullptr;
}

SharedChanges::Encoded SharedChanges::Encode(std::uint32_t id, BaselineAges ages) {
    const TickFrame::Thing& thing = frame_.Things()[id];
    const std::span<const std::int32_t> numbers = thing.values.numbers;
    Baselines from{.ages = ages, .busyNumbers = frame_.BusyNumbers()};
    if (ages.newer == 0) {
        zeros_.resize(numbers.size());
        from.newer = zeros_;
    } else {
        from.newer = thing.history.At(frame_.Number() - ages.newer, numbers);
    }
    from.older = ages.older == 0 ? from.newer : thing.history.At(frame_.Number() - ages.older, numbers);
    bits_.Clear();
    WriteChange(bits_, from, numbers);
    const auto sizeBits = static_cast<std::uint32_t>(bits_.SizeBits());
    if (sizeBits <= 64) return {bits_.Words().front(), sizeBits, frame_.Number()};
    const std::size_t firstWord = longChanges_.size();
    longChanges_.insert(longChanges_.end(), bits_.Words().begin(), bits_.Words().end());
    return {firstWord, sizeBits, frame_.Number()};
}

}  // namespace tickroom::detail
