#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "GameServer/Physics/Detail/Path.h"
#include "GameServer/Physics/Detail/SweepAndPrune.h"
#include "ServerCore/Base/TaskRunner.h"

namespace tickroom::detail {

// Knows where the colliders are, by slot. Answers may hold near misses and come in any order, and nothing else depends
// on how it has arranged them.
//
// A static collider that stays put settles into a tree, which no step walks. The others are loose: they are swept
// against each other in every step, and have a tree of their own only when enough queries have asked for one.
class SpatialIndex {
public:
    struct Traits {
        bool isStatic;
        bool isTrigger;
        std::uint8_t layer;
    };

    // Pairs and queries reach this far beyond a collider's bounds.
    void SetMargin(float margin);

    void Insert(std::uint32_t slot, const Bounds& bounds, Traits traits);
    void Update(std::uint32_t slot, const Bounds& bounds, Traits traits);
    void Remove(std::uint32_t slot);

    // Once in each step. Leaves out settled colliders that are both solid.
    void FindPairs(std::vector<SlotPair>& pairs, TaskRunner& tasks);

    // Calls found(slot) once for each collider in those layers that may be in a Bounds or on a Path.
    template <typename Region, typename Found>
    void Query(const Region& region, std::uint32_t layers, const Found& found) {
        if (!isShared_ && (looseLayers_ & layers) != 0) Expect(1);
        const auto isWanted = [&](const Record& record) { return (layers >> record.traits.layer & 1) != 0; };
        if ((settledLayers_ & layers) != 0) {
            settled_.Query(region, [&](const Proxy& proxy) {
                if (IsSettled(proxy.slot) && isWanted(records_[proxy.slot])) found(proxy.slot);
            });
        }
        if ((looseLayers_ & layers) == 0) return;
        if (!hasLooseTree_) {
            for (const Proxy& proxy : loose_) {
                if (region.Overlaps(proxy.bounds) && isWanted(records_[proxy.slot])) found(proxy.slot);
            }
            return;
        }
        looseTree_.Query(region, [&](const Proxy& proxy) {
            if (!records_[proxy.slot].strayed && isWanted(records_[proxy.slot])) found(proxy.slot);
        });
        for (const std::uint32_t slot : strays_) {
            const Record& record = records_[slot];
            if (record.place < loose_.size() && isWanted(record) && region.Overlaps(loose_[record.place].bounds))
                found(slot);
        }
    }

    // While one of these exists, queries change nothing, so any number of threads may make them. Nothing else is
    // allowed.
    class Sharing {
    public:
        Sharing(SpatialIndex& index, std::size_t expectedQueries) : index_(index) {
            index.Expect(expectedQueries);
            index.isShared_ = true;
        }
        ~Sharing() { index_.isShared_ = false; }
        Sharing(const Sharing&) = delete;
        Sharing& operator=(const Sharing&) = delete;

    private:
        SpatialIndex& index_;
    };

private:
    static constexpr std::uint32_t kSettled = 0xFFFF'FFFE;
    static constexpr std::uint32_t kAbsent = 0xFFFF'FFFF;
    static constexpr std::size_t kFewProxies = 32;
    // About what building a tree costs, so that scanning and building never total more than twice the better choice.
    static constexpr std::size_t kScansPerBuild = 40;
    // Steps that a static collider must rest after a move, and between rebuilds for the sake of a few.
    static constexpr std::uint64_t kRestSteps = 64;

    struct Record {
        std::uint32_t place = kAbsent;  // In loose_, or one of the two marks.
        Traits traits{};
        bool strayed = false;  // From where looseTree_ has it.
        std::uint64_t settlesAt = 0;
    };

    // An area around a loose collider that holds no settled ones but those listed, if it dates from the current tree.
    struct Clearing {
        Bounds area;
        std::uint32_t build = 0;
        std::uint32_t wallCount = 0;
        std::array<std::uint32_t, 2> walls{};  // Among the tree's proxies.
    };

    bool IsSettled(std::uint32_t slot) const { return records_[slot].place == kSettled; }
    Bounds Padded(const Bounds& bounds) const { return bounds.Grown({margin_, margin_}); }
    void Expect(std::size_t queries);
    void NoteStray(std::uint32_t slot);
    void DropLooseTree();
    void BuildLooseTree();
    void SettleIfWorthIt();
    void FindSettledNeighbours(const Proxy& proxy, std::vector<SlotPair>& pairs);
    void FindClearing(const Proxy& proxy, std::vector<SlotPair>& pairs);

    float margin_ = 0;
    std::uint64_t steps_ = 0;
    std::vector<Record> records_;
    std::vector<Clearing> clearings_;

    std::vector<Proxy> loose_;
    std::size_t looseStatics_ = 0;
    SweepAndPrune sweep_;
    BoundsTree looseTree_;
    bool hasLooseTree_ = false;
    std::vector<std::uint32_t> strays_;
    std::size_t scanCost_ = 0;
    std::size_t queries_ = 0;  // Since the last step. After many, the next step builds at its first.
    bool expectsManyQueries_ = false;
    bool isShared_ = false;
    // These two may have more layers than are really there.
    std::uint32_t looseLayers_ = 0;
    std::uint32_t settledLayers_ = 0;
    // For each task of FindPairs but the first.
    std::vector<std::vector<SlotPair>> pairsOfParts_;

    BoundsTree settled_;
    std::vector<SlotPair> settledTriggerPairs_;
    std::size_t unsettled_ = 0;  // Proxies of the tree that have since moved or gone.
    std::uint32_t builds_ = 0;
    std::uint64_t builtAt_ = 0;
};

}  // namespace tickroom::detail
