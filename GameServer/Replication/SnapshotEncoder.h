#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "GameServer/Ecs/World.h"
#include "GameServer/Physics/WalkMap.h"
#include "GameServer/Replication/Baseline.h"
#include "GameServer/Replication/Detail/InterestGrid.h"
#include "GameServer/Replication/Detail/RowEncoder.h"
#include "GameServer/Replication/ViewSettings.h"
#include "Protocol/SnapshotWriter.h"
#include "ServerCore/Base/Environment.h"
#include "ServerCore/Base/SendBuffer.h"

namespace tickroom::detail {

// Where one client stands in this tick.
struct Viewpoint {
    Entity avatar;
    OwnState own;  // The encoder fills in the id of its thing.
    std::uint32_t lastInput = 0;
    bool skipsSnapshot = false;
    // Null in a room in which characters only walk on flat ground.
    const OwnStep* ownStep = nullptr;
};

// Turns a frame and a client's baseline into that client's packets. All that it writes is its own scratch space and the
// baseline in hand, so several threads could share a room's clients with an encoder each. One thread at a time.
class SnapshotEncoder {
public:
    // It reads the world only to learn who may see a restricted thing. Throws Error for settings that are out of range.
    SnapshotEncoder(const Environment& env, const TickFrame& frame, const World& world, const ViewSettings& settings);

    // After each recording of the frame, and before its first Encode.
    void BeginFrame();
    // The snapshot, the rows and the events in one buffer, which may be empty. The baseline then includes them.
    SendBuffer Encode(Baseline& baseline, Viewpoint viewpoint);

    // The object that a client means by an id, or none if the client does not see it or it has gone. `lastTick` is that
    // of the newest snapshot that the client had when it named the id: a thing that entered its view later is not the
    // one that it meant. It may be asked between frames, when the world has moved on.
    Entity FindThing(const Baseline& baseline, Entity avatar, std::uint32_t id, std::optional<std::uint32_t> lastTick);

    static void RequireValid(const ViewSettings& settings);

private:
    using Form = SnapshotWriter::Form;

    struct Change {
        ConstBytes bytes;
        std::uint32_t id;
        std::uint32_t knownAt;  // its index in the baseline; kEntering if it has none
        Form form;
        float rank;
    };
    static constexpr std::uint32_t kEntering = 0xFFFF'FFFF;

    // A thing in full. It is encoded when a client first needs it, and serves all clients until the thing changes.
    struct WholeThing {
        ByteList bytes;
        std::uint32_t encodedAt = 0;
    };

    bool TakesAllDeltas(const Baseline& baseline, const Viewpoint& viewpoint) const;
    void WriteChanges(Baseline& baseline, const Viewpoint& viewpoint);
    bool ReviewKnown(Baseline& baseline, const Viewpoint& viewpoint);
    void FindEntering(const Viewpoint& viewpoint);
    void AddChange(std::uint32_t id, std::uint32_t knownAt, Form form);
    ConstBytes EncodeWhole(std::uint32_t id, Form form);
    void SortNearestFirst(const Baseline& baseline, const Viewpoint& viewpoint);
    bool MaySee(std::uint32_t id, const Viewpoint& viewpoint);

    Logger& log_;
    Counter& partialSnapshots_;
    const TickFrame& frame_;
    const World& world_;
    const ViewSettings& settings_;
    bool hookHasThrown_ = false;

    // For this frame, made when first needed.
    InterestGrid grid_;
    bool gridIsCurrent_ = false;
    std::vector<std::array<WholeThing, 2>> wholeThings_;  // by id, and then by form

    // For the client in hand. A thing that it knows, or is about to, has the current stamp under its id.
    std::uint64_t stamp_ = 0;
    std::vector<std::uint64_t> stamps_;
    std::size_t stampedLiving_ = 0;
    std::vector<Change> changes_;
    std::size_t changesBytes_ = 0;
    SnapshotWriter writer_;
    RowEncoder rows_;
    ByteList batch_;
};

// The walls as S_WALLS, in as many frames as they need.
// In parts of at most 6,000 walls, and at least one.
std::vector<SendBuffer> EncodeWalls(const WalkMap& map);
// One frame of S_GROUND, of about 14 KB. They are numbered from 0, and the result is empty after the last.
SendBuffer EncodeGround(const Ground& ground, std::size_t part);

}  // namespace tickroom::detail
