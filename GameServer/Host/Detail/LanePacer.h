#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "GameServer/Replication/SnapshotLane.h"

namespace tickroom::detail {

// Watches which of a lane's snapshots are acknowledged, and when. From that it says whether the path still works, and
// how much it should be given: UDP has no queue that would fill. One thread at a time.
class LanePacer {
public:
    // For a path that has just answered a challenge. It begins at full speed.
    void Restart(Duration roundTrip, TimePoint now);
    // Stops waiting for what has been sent.
    void ForgetSent() { unanswered_.clear(); }

    void NoteSent(std::uint64_t number, TimePoint now);
    void NoteAcknowledged(const DatagramWindow& applied, TimePoint now);

    // Whether an acknowledgement is so late that the path counts as broken.
    bool IsOverdue(Duration tickPeriod, TimePoint now) const;
    // Once in each tick. The route is Datagrams or Skip.
    SnapshotLane::Plan Plan(Duration tickPeriod);
    bool IsSlowed() const { return level_ > 0; }

private:
    struct Sent {
        std::uint64_t number;
        TimePoint at;
    };

    void NoteRoundTrip(Duration sample);
    void JudgePath(TimePoint now);

    std::vector<Sent> unanswered_;  // oldest first

    Duration tickPeriod_{};

    // A round trip includes the client's wait for its next input, which carries the acknowledgement.
    Duration roundTrip_{};
    Duration variation_{};
    Duration shortestRoundTrip_{};

    // Since the path was last judged.
    TimePoint judgedAt_;
    std::uint32_t arrived_ = 0;
    std::uint32_t lost_ = 0;
    // Of the snapshots. One is spoilt if any of its datagrams is lost.
    std::uint32_t snapshots_ = 0;
    std::uint32_t spoilt_ = 0;
    TimePoint lastCountedAt_;
    TimePoint lastSpoiltAt_;

    // An index into the table of levels, from full speed to the slowest.
    std::size_t level_ = 0;
    std::uint32_t ticksSkipped_ = 0;
};

}  // namespace tickroom::detail
