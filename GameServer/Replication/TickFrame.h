#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "GameServer/Ecs/Entity.h"
#include "GameServer/Physics/Bounds.h"
#include "GameServer/Replication/Detail/FrameRows.h"
#include "GameServer/Replication/Detail/NumberHistory.h"
#include "ServerCore/Base/Bytes.h"

namespace tickroom::detail {

// A scene after one tick, as clients get it: quantised, and under small ids. Only its FrameRecorder writes to it, so
// from one recording to the next any number of threads may read it. Frames are numbered from 1, and every "At" here and
// in a Baseline is such a number.
class TickFrame {
public:
    static constexpr std::uint32_t kNever = 0xFFFF'FFFF;

    // What is read of each thing for every client. It is kept apart from the rest so that it stays in the cache.
    struct Status {
        Vec2 position;
        std::uint32_t bornAt = kNever;  // kNever for an id that is free
        std::uint32_t changedAt = 0;
        std::uint32_t reshapedAt = 0;  // when its components or texts changed
        std::uint32_t deltasStart = 0;
        std::uint16_t deltasBytes = 0;
        bool isEverywhere = false;
        bool isRestricted = false;
    };

    // The fields of a thing or an event. Texts are compared where they stand, so an unchanged one is not copied.
    struct Values {
        std::vector<std::int32_t> numbers;
        std::vector<std::string> texts;  // only the first textCount are in use
        std::size_t textCount = 0;
        std::size_t textBytes = 0;
        bool textsChanged = false;

        std::span<const std::string> Texts() const { return std::span(texts).first(textCount); }
        void Restart();
        void AddText(std::string_view text);
    };

    struct Thing {
        Entity entity;
        std::uint32_t bornAt = 0;  // kept for one frame after it has gone
        std::uint32_t seenAt = 0;
        Values values;
        std::vector<std::uint32_t> components;
        // As in the frame before.
        std::vector<std::int32_t> numbersBefore;
        std::vector<std::uint32_t> componentsBefore;
        NumberHistory history;
    };

    struct Event {
        std::uint32_t about;  // the thing whose viewers get it; 0 for everyone
        Entity to;
        std::size_t start;
        std::size_t sizeBytes;
    };

    std::uint32_t Number() const { return number_; }
    std::uint32_t Tick() const { return tick_; }

    // Both are indexed by id.
    std::span<const Status> Statuses() const { return statuses_; }
    std::span<const Thing> Things() const { return things_; }
    std::size_t LivingCount() const { return living_; }
    // 0 if it has none. A thing that has just gone keeps its id until the next frame.
    std::uint32_t IdOf(Entity entity) const {
        const auto found = ids_.find(entity.ToBits());
        return found == ids_.end() ? 0 : found->second;
    }
    // Around all things.
    const Bounds& Extent() const { return extent_; }

    // Nothing has come, gone or been reshaped since the last frame, and anyone may see everything.
    bool HasOnlyDeltas() const { return hasOnlyDeltas_; }
    // The last frame of which that was not true.
    std::uint32_t LastUpset() const { return lastUpset_; }
    ConstBytes AllDeltas() const { return deltas_; }
    // Only for a thing whose numbers changed in this frame.
    ConstBytes DeltasOf(std::uint32_t id) const {
        return {deltas_.data() + statuses_[id].deltasStart, statuses_[id].deltasBytes};
    }

    // As in Baselines.
    std::uint32_t BusyNumbers() const { return busyNumbers_; }

    const FrameRows& Collections() const { return rows_; }

    std::span<const Event> Events() const { return events_; }
    ConstBytes PacketOf(const Event& event) const {
        return ConstBytes(eventPackets_).subspan(event.start, event.sizeBytes);
    }

private:
    friend class FrameRecorder;

    std::uint32_t number_ = 0;
    std::uint32_t tick_ = 0;
    // The id 0 is never given out.
    std::vector<Status> statuses_{1};
    std::vector<Thing> things_{1};
    std::unordered_map<std::uint64_t, std::uint32_t> ids_;
    std::size_t living_ = 0;
    Bounds extent_;
    bool hasOnlyDeltas_ = false;
    std::uint32_t lastUpset_ = 0;
    ByteList deltas_;
    std::uint32_t busyNumbers_ = 0;
    FrameRows rows_;
    std::vector<Event> events_;
    ByteList eventPackets_;
};

}  // namespace tickroom::detail
