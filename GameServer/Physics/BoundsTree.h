#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "GameServer/Physics/Bounds.h"

namespace tickroom::detail {

struct Proxy {
    Bounds bounds;
    std::uint32_t slot;
};

// A tree of boxes that is built in one go and never changed.
class BoundsTree {
public:
    // Fill Proxies, then call Build.
    std::vector<Proxy>& Proxies() { return proxies_; }
    void Build();

    // Calls found(proxy) for each one that region.Overlaps(bounds) accepts. The region may shrink meanwhile.
    template <typename Region, typename Found>
    void Query(const Region& region, const Found& found) const {
        for (std::size_t index = 0; index < nodes_.size();) {
            const Node& node = nodes_[index];
            if (!region.Overlaps(node.bounds)) {
                index = node.afterSubtree;
                continue;
            }
            for (const Proxy& proxy : std::span(proxies_).subspan(node.firstProxy, node.proxyCount)) {
                if (region.Overlaps(proxy.bounds)) found(proxy);
            }
            ++index;
        }
    }

private:
    // Each comes right before its subtree, so a search needs no stack. Only leaves have proxies.
    struct Node {
        Bounds bounds;
        std::uint32_t afterSubtree = 0;
        std::uint32_t firstProxy = 0;
        std::uint32_t proxyCount = 0;
    };

    // The centres are doubled.
    Bounds AddSubtree(std::uint32_t first, std::uint32_t count, const Bounds& centres);

    std::vector<Node> nodes_;
    std::vector<Proxy> proxies_;
};

}  // namespace tickroom::detail
