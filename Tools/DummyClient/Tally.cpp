#include "Tools/DummyClient/Tally.h"

#include <algorithm>

namespace tickroom {

void Tally::Add(const Tally& other) {
    playing += other.playing;
    finished += other.finished;
    arrived += other.arrived;
    packetsReceived += other.packetsReceived;
    resumed += other.resumed;
    longestOutage = std::max(longestOutage, other.longestOutage);
    for (const auto& [what, times] : other.errors) errors[what] += times;
    for (const auto& [what, times] : other.mischief) mischief[what] += times;

    latency.Add(other.latency);
    joinTime.Add(other.joinTime);
    ownLateness.Add(other.ownLateness);
    snapshotGap.Add(other.snapshotGap);
    snapshots += other.snapshots;
    snapshotsByUdp += other.snapshotsByUdp;
    snapshotsDecoded += other.snapshotsDecoded;
    thingsInView += other.thingsInView;
}

}  // namespace tickroom
