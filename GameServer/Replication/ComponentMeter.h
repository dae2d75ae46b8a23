#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Replication/Baseline.h"
#include "GameServer/Replication/TickFrame.h"

namespace tickroom::detail {

// Estimates what each component, list and map costs in one frame: the bytes of its changed values, times the clients
// that see it. A snapshot mixes the components' bits and packs them, so there are no exact figures to count. What is
// sent of a thing that merely comes into view is left out.
class ComponentMeter {
public:
    ComponentMeter(const ReplicationSchema& schema, const TickFrame& frame);

    // For each client, after its snapshot.
    void AddViewer(const Baseline& baseline);
    // By name, without those that cost nothing. The names are the schema's own.
    std::vector<std::pair<std::string_view, std::uint64_t>> Bytes() const;

private:
    // How many of a thing's numbers and texts are one component's.
    struct Width {
        std::size_t numbers = 0;
        std::size_t texts = 0;
    };

    void AddComponentsOf(std::uint32_t id, std::vector<std::uint64_t>& bytes) const;
    void AddRowsOf(std::uint32_t id, std::vector<std::uint64_t>& bytes) const;

    const ReplicationSchema& schema_;
    const TickFrame& frame_;
    std::vector<Width> widths_;
    // By the id of the thing.
    std::vector<std::uint32_t> viewers_;
};

}  // namespace tickroom::detail
