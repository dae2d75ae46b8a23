#pragma once

#include <cstddef>
#include <cstdint>

#include "Protocol/DatagramSeal.h"
#include "ServerCore/Base/Clock.h"

namespace tickroom::detail {

// A client's UDP lane, as its room sees it. Any thread.
class SnapshotLane {
public:
    enum class Route {
        Session,    // UDP does not work, or not yet
        Datagrams,  // it does
        Skip,       // it does, but the path is too congested for a snapshot in this tick
    };

    struct Plan {
        Route route = Route::Session;
        // What the path takes in one snapshot. It holds for datagrams alone.
        std::size_t budgetBytes = 0;
        // The datagrams whose snapshots the client has applied.
        DatagramWindow acknowledged{};
    };

    // Once in each tick.
    virtual Plan PlanSnapshot(Duration tickPeriod) = 0;
    // The client has entered a room, and will not acknowledge what the last one sent.
    virtual void BeginVisit() = 0;
    // Seals an S_PACKED_SNAPSHOT and returns its number. It leaves at the link's next Flush.
    virtual std::uint64_t Enqueue(ConstBytes message) = 0;

    // Of the last snapshot that went on the session. It belongs to the room that has the client.
    std::uint32_t serial = 0;

protected:
    ~SnapshotLane() = default;
};

}  // namespace tickroom::detail
