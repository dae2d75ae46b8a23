#include "GameServer/Physics/Detail/BoundsTree.h"

namespace tickroom::detail {

void BoundsTree::Build() {
    nodes_.clear();
    if (!proxies_.empty()) AddSubtree(0, static_cast<std::uint32_t>(proxies_.size()));
}

void BoundsTree::AddSubtree(std::uint32_t first, std::uint32_t count) {
    constexpr std::uint32_t kLeafProxies = 4;
    const std::span<Proxy> proxies = std::span(proxies_).subspan(first, count);
    const auto twiceCentre = [](const Proxy& proxy) { return proxy.bounds.min + proxy.bounds.max; };
    Bounds bounds = proxies.front().bounds;
    Bounds centres = Bounds::Around(twiceCentre(proxies.front()), {});
    for (const Proxy& proxy : proxies) {
        bounds = bounds.Joined(proxy.bounds);
        centres = centres.Joined(Bounds::Around(twiceCentre(proxy), {}));
    }

    const std::size_t index = nodes_.size();
    nodes_.push_back({bounds, 0, first, count <= kLeafProxies ? count : 0});
    if (count > kLeafProxies) {
        const Vec2 spread = centres.max - centres.min;
        const auto axis = spread.x >= spread.y ? &Vec2::x : &Vec2::y;
        const std::uint32_t half = count / 2;
        std::ranges::nth_element(proxies, proxies.begin() + half, {},
                                 [&](const Proxy& proxy) { return twiceCentre(proxy).*axis; });
        AddSubtree(first, half);
        AddSubtree(first + half, count - half);
    }
    nodes_[index].afterSubtree = static_cast<std::uint32_t>(nodes_.size());
}

}  // namespace tickroom::detail
