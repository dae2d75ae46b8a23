#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "GameServer/Physics/BoundsTree.h"

namespace tickroom::detail {

using SlotPair = std::pair<std::uint32_t, std::uint32_t>;

// Finds the boxes that overlap by sweeping along x, within bands a few boxes high. A single sweep would meet every box
// of a column at once; in bands, a line of any direction and a wide field all cost the same for each box.
class SweepAndPrune {
public:
    // Appends each pair once. There are at most 2^20 proxies.
    void FindPairs(std::span<const Proxy> proxies, std::vector<SlotPair>& pairs);

private:
    // A proxy in one of its bands.
    struct Entry {
        Proxy proxy;
        std::uint32_t firstCell;
    };

    void SortKeys();

    std::vector<std::uint64_t> keys_;
    std::vector<std::uint64_t> scratch_;
    std::vector<Entry> entries_;
};

}  // namespace tickroom::detail
