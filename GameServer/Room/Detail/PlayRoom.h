#pragma once

#include "GameServer/Replication/Detail/Replicator.h"
#include "GameServer/Room/Detail/PlayerLink.h"
#include "GameServer/Room/Detail/ReplayFormat.h"
#include "GameServer/Room/Detail/RoomHost.h"
#include "GameServer/Room/Detail/Simulation.h"

namespace tickroom::detail {

struct Recording {
    // Empty if the room is not recorded.
    ReplaySink sink;
    std::uint64_t ticksPerHash = 20;
};

// A room of a registered type: it feeds its simulation from its players' links, and tells them what they see.
// The public functions are its jobs. It answers each Join and each Leave to its host, exactly once.
class PlayRoom final : public Room {
public:
    struct Entrant {
        PlayerInfo player;
        std::shared_ptr<PlayerLink> link;
        std::uint32_t request = 0;
        RoomInfo listing;
    };

    PlayRoom(JobSystem& jobs, const GameDefinition& game, RoomStart start, RoomHost& host);

    // The first job and the last.
    void Begin(Recording recording);
    void End();

    void Join(Entrant entrant);
    void Leave(PlayerId player);
    void Broadcast(const SendBuffer& frames);

private:
    struct Member {
        PlayerId player;
        Entity avatar;
        std::shared_ptr<PlayerLink> link;
        Viewer viewer;
        std::vector<SendBuffer> outbox;
        std::uint32_t lastInput = 0;
        std::uint64_t joinedAt = 0;
        std::uint64_t lagsUntil = 0;
        std::uint64_t lastSnapshotAt = 0;
        bool hasWalls = false;
    };

    void BeginTick() override;
    void SendUpdates() override;

    template <typename Message>
    auto Apply(const Message& message);
    void RecordHash();
    void ObeyCommands();
    void RefreshWalls();
    bool IsSnapshotDue(const Member& member) const;
    void SendBatch(Member& member);
    Member* FindAvatar(Entity avatar);
    std::uint64_t Now() const { return time_.tick; }

    const Environment env_;
    const GameDefinition& game_;
    const RoomStart start_;
    RoomHost& host_;
    const SceneTime& time_;
    const std::uint64_t ticksPerSecond_;
    Counter& skippedSnapshots_;

    Simulation simulation_;
    Replicator replicator_;
    std::optional<ReplayWriter> recorder_;
    std::uint64_t ticksPerHash_ = 1;
    std::optional<std::string> closedBecause_;

    std::vector<Member> members_;
    std::shared_ptr<const WalkMap> sentWalls_;
    SendBuffer wallFrames_;
    std::uint64_t wallsSentAt_ = 0;
    TimePoint tickBegan_;
    Duration tickCost_{};
    std::vector<SteerMessage> steers_;
    std::vector<GameMessage> messages_;

    EventReader<MovePlayer> moves_{GetWorld()};
    EventReader<KickPlayer> kicks_{GetWorld()};
    EventReader<LockRoom> locks_{GetWorld()};
    EventReader<CloseRoom> closes_{GetWorld()};
    EventReader<SendPacket> packets_{GetWorld()};
};

}  // namespace tickroom::detail
