#include "GameServer/Physics/BoundsTree.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

namespace tickroom::detail {
namespace {

constexpr std::uint32_t kLeafProxies = 4;

Vec2 TwiceCentre(const Proxy& proxy) {
    return proxy.bounds.min + proxy.bounds.max;
}

Bounds AroundCentres(std::span<const Proxy> proxies) {
    Bounds centres = Bounds::Around(TwiceCentre(proxies.front()), {});
    for (const Proxy& proxy : proxies) centres = centres.Joined(Bounds::Around(TwiceCentre(proxy), {}));
    return centres;
}

// Returns how many are now in front. No branch depends on a proxy, since the processor would guess half of them wrong.
std::uint32_t PutInFront(std::span<Proxy> proxies, float Vec2::*axis, float below) {
    std::uint32_t count = 0;
    for (Proxy& proxy : proxies) {
        const bool isBelow = TwiceCentre(proxy).*axis < below;
        std::swap(proxy, proxies[count]);
        count += isBelow ? 1 : 0;
    }
    return count;
}

}  // namespace

void BoundsTree::Build() {
    nodes_.clear();
    if (!proxies_.empty()) AddSubtree(0, static_cast<std::uint32_t>(proxies_.size()), AroundCentres(proxies_));
}

// It halves the area, which is quick. Where that is lopsided it halves the number, which keeps the tree shallow.
Bounds BoundsTree::AddSubtree(std::uint32_t first, std::uint32_t count, const Bounds& centres) {
    const std::span<Proxy> proxies = std::span(proxies_).subspan(first, count);
    const std::size_t index = nodes_.size();
    nodes_.emplace_back();
    Bounds bounds = proxies.front().bounds;
    if (count <= kLeafProxies) {
        for (const Proxy& proxy : proxies) bounds = bounds.Joined(proxy.bounds);
    } else {
        const Vec2 spread = centres.max - centres.min;
        const auto axis = spread.x >= spread.y ? &Vec2::x : &Vec2::y;
        Bounds low = centres;
        Bounds high = centres;
        low.max.*axis = high.min.*axis = centres.min.*axis + spread.*axis / 2;
        std::uint32_t lower = PutInFront(proxies, axis, low.max.*axis);
        if (std::min(lower, count - lower) <= count / 8) {
            lower = count / 2;
            std::ranges::nth_element(proxies, proxies.begin() + lower, {},
                                     [&](const Proxy& proxy) { return TwiceCentre(proxy).*axis; });
            low = AroundCentres(proxies.first(lower));
            high = AroundCentres(proxies.subspan(lower));
        }
        bounds = AddSubtree(first, lower, low);
        bounds = bounds.Joined(AddSubtree(first + lower, count - lower, high));
    }
    nodes_[index] = {bounds, static_cast<std::uint32_t>(nodes_.size()), first, count <= kLeafProxies ? count : 0};
    return bounds;
}

}  // namespace tickroom::detail
