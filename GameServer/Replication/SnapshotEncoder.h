#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "GameServer/Physics/WalkMap.h"
#include "GameServer/Replication/Detail/PackedEncoder.h"
#include "GameServer/Replication/Detail/PlainEncoder.h"
#include "GameServer/Replication/Detail/RowEncoder.h"
#include "ServerCore/Base/Environment.h"
#include "ServerCore/Base/SendBuffer.h"

namespace tickroom::detail {

// Turns a frame and a client's baseline into that client's packets. All that it writes is its own scratch space and the
// baseline in hand, so several threads can share a room's clients with an encoder each. One thread at a time.
class SnapshotEncoder {
public:
    // It reads the world only to learn who may see a restricted thing. Throws Error for settings that are out of range.
    SnapshotEncoder(const Environment& env, const TickFrame& frame, const World& world, const ViewSettings& settings);

    // After each recording of the frame, and before its first Encode.
    void BeginFrame();
    // What goes on the session, in one buffer that may be empty: the rows, the events, and the snapshot unless the lane
    // has taken it. The baseline then includes them.
    SendBuffer Encode(Baseline& baseline, Viewpoint viewpoint);
    // What keeps the session's next packets from overtaking the last snapshot. It is empty if nothing need do so.
    static SendBuffer EncodeWait(Baseline& baseline);

    // The object that a client means by an id, or none if the client does not see it or it has gone. `lastTick` is that
    // of the newest snapshot that the client had when it named the id: a thing that entered its view later is not the
    // one that it meant. It may be asked between frames, when the world has moved on.
    Entity FindThing(const Baseline& baseline, Entity avatar, std::uint32_t id, std::optional<std::uint32_t> lastTick);

    static void RequireValid(const ViewSettings& settings);

private:
    void MarkKnown(const Baseline& baseline, const Viewpoint& viewpoint);

    Counter& partialSnapshots_;
    const TickFrame& frame_;
    const World& world_;
    ViewFilter filter_;
    WholeThings wholeThings_;
    PlainEncoder plain_;
    PackedEncoder packed_;
    RowEncoder rows_;
    ByteList batch_;
};

// The walls as S_WALLS, in as many frames as they need.
// In parts of at most 6,000 walls, and at least one.
std::vector<SendBuffer> EncodeWalls(const WalkMap& map);
// One frame of S_GROUND, of about 14 KB. They are numbered from 0, and the result is empty after the last.
SendBuffer EncodeGround(const Ground& ground, std::size_t part);

}  // namespace tickroom::detail
