#include "GameServer/Replication/ComponentMeter.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace tickroom::detail {
namespace {

// As a signed varint. No change costs nothing.
std::size_t BytesOfChange(std::int32_t before, std::int32_t after) {
    const std::int64_t change = std::int64_t{after} - before;
    const auto bits =
        static_cast<std::size_t>(std::bit_width(static_cast<std::uint64_t>(change < 0 ? -change : change)));
    return change == 0 ? 0 : bits / 7 + 1;
}

}  // namespace

ComponentMeter::ComponentMeter(const ReplicationSchema& schema, const TickFrame& frame)
    : schema_(schema), frame_(frame), viewers_(frame.Statuses().size()) {
    for (const ReplicatedType& type : schema.components_) {
        Width& width = widths_.emplace_back();
        for (const UntypedField& field : type.fields) {
            if (field.description.kind == RecordType::Field::Kind::Text) {
                ++width.texts;
            } else {
                // A 64-bit number has two more for its rest.
                width.numbers += field.bits ? 3 : 1;
            }
        }
    }
}

void ComponentMeter::AddViewer(const Baseline& baseline) {
    for (const Baseline::Known& known : baseline.known) ++viewers_[known.id];
}

std::vector<std::pair<std::string_view, std::uint64_t>> ComponentMeter::Bytes() const {
    std::vector<std::uint64_t> ofComponents(schema_.components_.size());
    std::vector<std::uint64_t> ofCollections(schema_.collections_.size());
    for (std::uint32_t id = 1; id < viewers_.size(); ++id) {
        const TickFrame::Status& status = frame_.Statuses()[id];
        if (viewers_[id] == 0 || status.bornAt == TickFrame::kNever) continue;
        if (status.changedAt == frame_.Number()) AddComponentsOf(id, ofComponents);
        if (id < frame_.Collections().holders.size()) AddRowsOf(id, ofCollections);
    }
    std::vector<std::pair<std::string_view, std::uint64_t>> named;
    for (std::size_t index = 0; index < ofComponents.size(); ++index) {
        if (ofComponents[index] > 0) named.emplace_back(schema_.components_[index].name, ofComponents[index]);
    }
    for (std::size_t index = 0; index < ofCollections.size(); ++index) {
        if (ofCollections[index] > 0) named.emplace_back(schema_.collections_[index].type.name, ofCollections[index]);
    }
    return named;
}

// A thing whose texts or components have changed is sent whole.
void ComponentMeter::AddComponentsOf(std::uint32_t id, std::vector<std::uint64_t>& bytes) const {
    const TickFrame::Thing& thing = frame_.Things()[id];
    const bool isWhole = frame_.Statuses()[id].reshapedAt == frame_.Number();
    std::size_t number = 0;
    std::size_t text = 0;
    for (const std::uint32_t component : thing.components) {
        std::size_t own = 0;
        for (const std::size_t end = number + widths_[component].numbers; number < end; ++number) {
            const std::int32_t value = thing.values.numbers[number];
            own += isWhole ? std::max<std::size_t>(BytesOfChange(0, value), 1)
                           : BytesOfChange(thing.numbersBefore[number], value);
        }
        for (const std::size_t end = text + widths_[component].texts; isWhole && text < end; ++text)
            own += thing.values.texts[text].size() + 2;
        bytes[component] += own * viewers_[id];
    }
}

// What is shown to a team counts as shown to all.
void ComponentMeter::AddRowsOf(std::uint32_t id, std::vector<std::uint64_t>& bytes) const {
    for (const RowSet& set : frame_.Collections().holders[id].sets) {
        if (set.isGone || set.changedAt != frame_.Number()) continue;
        const std::uint64_t viewers = set.shownTo == ShownTo::Owner ? 1 : viewers_[id];
        for (const std::uint32_t row : set.lastChanged) bytes[set.collection] += set.rows[row].sizeBytes * viewers;
    }
}

}  // namespace tickroom::detail
