#include "GameServer/Physics/Detail/SpatialIndex.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

namespace tickroom::detail {

// Only ever more, since too much merely gives more near misses.
void SpatialIndex::SetMargin(float margin) {
    const float more = margin - margin_;
    if (more <= 0) return;
    margin_ = margin;
    for (Proxy& proxy : loose_) proxy.bounds = proxy.bounds.Grown({more, more});
    for (Proxy& proxy : settled_.Proxies()) proxy.bounds = proxy.bounds.Grown({more, more});
    settled_.Build();
    ++builds_;
    DropLooseTree();
}

void SpatialIndex::Insert(std::uint32_t slot, const Bounds& bounds, Traits traits) {
    if (slot >= records_.size()) {
        records_.resize(slot + 1);
        clearings_.resize(slot + 1);
    }
    Record& record = records_[slot];
    record.place = static_cast<std::uint32_t>(loose_.size());
    record.traits = traits;
    record.settlesAt = 0;
    looseLayers_ |= 1U << traits.layer;
    loose_.push_back({Padded(bounds), slot});
    looseStatics_ += traits.isStatic ? 1 : 0;
    NoteStray(slot);
}

void SpatialIndex::Update(std::uint32_t slot, const Bounds& bounds, Traits traits) {
    Record& record = records_[slot];
    if (IsSettled(slot) || record.traits.isStatic != traits.isStatic) {
        Remove(slot);
        Insert(slot, bounds, traits);
    } else {
        record.traits = traits;
        looseLayers_ |= 1U << traits.layer;
        loose_[record.place].bounds = Padded(bounds);
        NoteStray(slot);
    }
    record.settlesAt = steps_ + kRestSteps;
}

void SpatialIndex::Remove(std::uint32_t slot) {
    Record& record = records_[slot];
    if (IsSettled(slot)) {
        ++unsettled_;
    } else {
        records_[loose_.back().slot].place = record.place;
        loose_[record.place] = loose_.back();
        loose_.pop_back();
        looseStatics_ -= record.traits.isStatic ? 1 : 0;
        NoteStray(slot);
    }
    record.place = kAbsent;
}

// Builds the loose colliders' tree if these queries would otherwise make scanning cost more than that.
void SpatialIndex::Expect(std::size_t queries) {
    queries_ += queries;
    const std::size_t unsorted = loose_.size() > kFewProxies ? loose_.size() : 0;
    scanCost_ += queries * (hasLooseTree_ ? strays_.size() : unsorted);
    if (scanCost_ > kScansPerBuild * loose_.size() || (!hasLooseTree_ && std::exchange(expectsManyQueries_, false)))
        BuildLooseTree();
}

void SpatialIndex::NoteStray(std::uint32_t slot) {
    if (!hasLooseTree_ || std::exchange(records_[slot].strayed, true)) return;
    strays_.push_back(slot);
    if (strays_.size() > loose_.size() / 2) DropLooseTree();
}

void SpatialIndex::DropLooseTree() {
    for (const std::uint32_t slot : strays_) records_[slot].strayed = false;
    strays_.clear();
    hasLooseTree_ = false;
    scanCost_ = 0;
}

void SpatialIndex::BuildLooseTree() {
    DropLooseTree();
    looseTree_.Proxies() = loose_;
    looseTree_.Build();
    hasLooseTree_ = true;
}

void SpatialIndex::FindPairs(std::vector<SlotPair>& pairs, TaskRunner& tasks) {
    ++steps_;
    // Whatever moves would leave it stale, and a few queries in each step must not add up to a build.
    DropLooseTree();
    expectsManyQueries_ = std::exchange(queries_, 0) > 2 * kScansPerBuild && loose_.size() > kFewProxies;
    SettleIfWorthIt();

    // One task sweeps the loose colliders, while the others find their settled neighbours.
    constexpr std::size_t kLeastProxiesInAPart = 1000;
    const std::size_t parts = settled_.Proxies().empty() ? 0 : tasks.PartsFor(loose_.size(), kLeastProxiesInAPart);
    pairsOfParts_.resize(parts);
    const auto find = [&](std::size_t task) {
        if (task == 0) {
            sweep_.FindPairs(loose_, pairs);
            return;
        }
        std::vector<SlotPair>& found = pairsOfParts_[task - 1];
        found.clear();
        for (const Proxy& proxy : PartOf(std::span(loose_), task - 1, parts)) FindSettledNeighbours(proxy, found);
    };
    TaskRunner alone;
    (parts > 1 ? tasks : alone).Run(parts + 1, std::cref(find));
    for (const std::vector<SlotPair>& found : pairsOfParts_) pairs.insert(pairs.end(), found.begin(), found.end());
    for (const SlotPair& pair : settledTriggerPairs_) {
        if (IsSettled(pair.first) && IsSettled(pair.second)) pairs.push_back(pair);
    }
}

// Most bodies are near few walls or none, and stay so for many steps without another search.
void SpatialIndex::FindSettledNeighbours(const Proxy& proxy, std::vector<SlotPair>& pairs) {
    const Clearing& clearing = clearings_[proxy.slot];
    const Bounds& bounds = proxy.bounds;
    if (!(clearing.build == builds_ && clearing.area.min.x < bounds.min.x && clearing.area.min.y < bounds.min.y &&
          bounds.max.x < clearing.area.max.x && bounds.max.y < clearing.area.max.y)) {
        FindClearing(proxy, pairs);
    }
    for (std::size_t index = 0; index < clearing.wallCount; ++index) {
        const Proxy& wall = settled_.Proxies()[clearing.walls[index]];
        if (wall.bounds.Overlaps(bounds) && IsSettled(wall.slot)) pairs.emplace_back(proxy.slot, wall.slot);
    }
}

// Once its list is full, the clearing shrinks away from each further wall, on the side where that costs least.
void SpatialIndex::FindClearing(const Proxy& proxy, std::vector<SlotPair>& pairs) {
    const Bounds& bounds = proxy.bounds;
    Clearing& found = clearings_[proxy.slot] = {bounds.Grown((bounds.max - bounds.min) * 4), builds_};
    Bounds& clearing = found.area;
    settled_.Query(clearing, [&](const Proxy& wall) {
        if (!IsSettled(wall.slot)) return;
        if (found.wallCount < found.walls.size()) {
            found.walls[found.wallCount++] = static_cast<std::uint32_t>(&wall - settled_.Proxies().data());
            return;
        }
        const Vec2 before = bounds.min - wall.bounds.max;
        const Vec2 after = wall.bounds.min - bounds.max;
        const float widest = std::max({before.x, before.y, after.x, after.y});
        if (widest <= 0) {
            pairs.emplace_back(proxy.slot, wall.slot);
            clearing = bounds;
            found.build = 0;
        } else if (widest == before.x) {
            clearing.min.x = wall.bounds.max.x;
        } else if (widest == before.y) {
            clearing.min.y = wall.bounds.max.y;
        } else if (widest == after.x) {
            clearing.max.x = wall.bounds.min.x;
        } else {
            clearing.max.y = wall.bounds.min.y;
        }
    });
}

void SpatialIndex::SettleIfWorthIt() {
    const auto mayRest = [&](const Proxy& proxy) {
        return records_[proxy.slot].traits.isStatic && records_[proxy.slot].settlesAt <= steps_;
    };
    std::vector<Proxy>& settled = settled_.Proxies();
    const std::size_t misplaced = unsettled_ + (looseStatics_ == 0 ? 0 : std::ranges::count_if(loose_, mayRest));
    if (misplaced == 0 || (misplaced <= settled.size() / 8 && steps_ < builtAt_ + kRestSteps)) return;

    std::erase_if(settled, [&](const Proxy& proxy) { return !IsSettled(proxy.slot); });
    for (std::size_t place = loose_.size(); place-- > 0;) {
        if (!mayRest(loose_[place])) continue;
        const std::uint32_t slot = settled.emplace_back(loose_[place]).slot;
        Remove(slot);
        records_[slot].place = kSettled;
    }
    settled_.Build();
    looseLayers_ = settledLayers_ = 0;
    for (const Proxy& proxy : loose_) looseLayers_ |= 1U << records_[proxy.slot].traits.layer;
    for (const Proxy& proxy : settled) settledLayers_ |= 1U << records_[proxy.slot].traits.layer;
    unsettled_ = 0;
    ++builds_;
    builtAt_ = steps_;

    settledTriggerPairs_.clear();
    for (const Proxy& proxy : settled) {
        if (!records_[proxy.slot].traits.isTrigger) continue;
        settled_.Query(proxy.bounds, [&](const Proxy& other) {
            if (records_[other.slot].traits.isTrigger && other.slot <= proxy.slot) return;
            settledTriggerPairs_.emplace_back(proxy.slot, other.slot);
        });
    }
}

}  // namespace tickroom::detail
