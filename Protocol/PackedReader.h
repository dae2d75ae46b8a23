#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "Protocol/ReplicatedWorld.h"

namespace tickroom::detail {

// The parts of one packed snapshot that have come, in the order of their numbers. There is at least one.
struct PackedSnapshot {
    std::span<const wire::S_PACKED_SNAPSHOT* const> parts;
    bool hasAllParts = true;
};

// Applies packed snapshots to a client's world. Each function returns what is wrong with the server's data, or null.
class PackedReader {
public:
    using ThingCallback = ReplicatedWorld::ThingCallback;

    explicit PackedReader(ReplicatedWorld& world) : world_(world) {}

    const char* Apply(const PackedSnapshot& snapshot, const ThingCallback& onEntered, const ThingCallback& onLeft);
    // Only the tick, the acknowledgement and the player's own object, for a bot that is to cost little.
    const char* ApplyHead(const PackedSnapshot& snapshot);

    // The rows and events that come next follow the snapshot of this tick.
    void SetRowsTick(std::uint32_t tick) { world_.rowsTick_ = tick; }
    // Whether the id has passed to another thing since that snapshot.
    bool HasPassedOn(std::uint32_t id) const;

private:
    const char* ApplyThings(const wire::S_PACKED_SNAPSHOT& part, const ThingCallback& onLeft);
    const char* ApplyChanges(const wire::S_PACKED_SNAPSHOT& part);

    ReplicatedWorld& world_;
    std::vector<std::uint32_t> entered_;
    std::vector<std::int32_t> zeros_;
};

}  // namespace tickroom::detail
