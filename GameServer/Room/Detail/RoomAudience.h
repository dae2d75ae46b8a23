#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "GameServer/Ecs/WorkerTasks.h"
#include "GameServer/Replication/FrameRecorder.h"
#include "GameServer/Replication/SnapshotEncoder.h"
#include "GameServer/Room/Detail/Simulation.h"
#include "GameServer/Room/PlayerLink.h"

namespace tickroom::detail {

// The clients that are connected to a room, and what each of them is sent. A player who has lost their connection is
// still in the simulation, but not here. It only reads the simulation, and belongs to its room's queue.
class RoomAudience {
public:
    // One connection. A player who resumes gets a new one, which has been told nothing.
    struct Client {
        PlayerId player;
        Entity avatar;
        std::shared_ptr<PlayerLink> link;
        Baseline baseline;
        // Chat and the game's packets, which go out with the next snapshot.
        std::vector<SendBuffer> outbox;
        std::uint32_t lastInput = 0;
        // The list that it has or is being sent, and how many of its parts have gone.
        std::shared_ptr<const std::vector<SendBuffer>> walls{};
        std::uint32_t wallPartsSent = 0;
        // Nothing once it has all of the ground.
        std::optional<std::uint32_t> nextGroundPart = 0;
        // A reply will follow this tick's snapshot, which is therefore sent even if the client lags.
        bool awaitsReply = false;
        // These are ticks of the room.
        std::uint64_t joinedAt = 0;
        std::optional<std::uint64_t> lastInputAt;
        std::uint64_t lastSnapshotAt = 0;
        std::uint64_t lagsUntil = 0;
    };

    RoomAudience(const Environment& env, Scene& scene, const ReplicationSchema& schema, const Simulation& simulation,
                 Duration tickPeriod, Workers& workers);

    // The player must have no client here.
    void Add(PlayerId player, Entity avatar, std::shared_ptr<PlayerLink> link);
    // Sends what is in their outbox first. It does nothing for a player without a client.
    void Remove(PlayerId player);

    // Null for a player without a client. Add and Remove move the clients.
    Client* Find(PlayerId player);
    std::span<Client> Clients() { return clients_; }

    // An input tells how old the client's picture is.
    void NoteInput(Client& client, const Input& input) const;
    // True in the one tick in which the client's last input becomes a second old.
    bool HasJustFallenSilent(const Client& client) const {
        return client.lastInputAt && Now() == *client.lastInputAt + ticksPerSecond_;
    }

    // The object that the player's client knew by this id at that tick, or knows by it now. Empty unless the client
    // still sees it.
    Entity FindThing(PlayerId player, std::uint32_t thing, std::optional<std::uint32_t> lastTick);

    // For the console. Both are as of the last snapshots.
    std::vector<Entity> ToldTo(PlayerId player);
    std::vector<std::pair<std::string_view, std::uint64_t>> BytesByComponent(const ReplicationSchema& schema) const;

    void Queue(PlayerId player, const SendBuffer& frames);
    void QueueForAll(const SendBuffer& frames);
    // After each tick: sends every client its outbox, snapshot and events. The cost is the last tick's, for pongs.
    void SendUpdates(Duration tickCost);

private:
    // What one thread needs to serve clients. A small room has one, and a crowded one has one for each worker.
    struct Sender {
        Sender(const Environment& env, const TickFrame& frame, const World& world, const ViewSettings& view)
            : encoder(env, frame, world, view) {}

        SnapshotEncoder encoder;
        OwnStep ownStep;  // of the client in hand
        // Its share of the order: the first client that no sender has taken yet, and the end.
        std::atomic<std::size_t> next = 0;
        std::size_t end = 0;
    };

    std::size_t SenderCount() const;
    void OrderClients();
    void SendShare(Sender& sender, Sender& owner, Duration tickCost);
    void RefreshWalls();
    void QueueWalls(Client& client) const;
    void QueueGround(Client& client) const;
    bool IsBacklogged(const Client& client) const;
    bool IsSnapshotDue(const Client& client, const SnapshotLane::Plan& plan) const;
    void SendBatch(Sender& sender, Client& client);
    std::uint64_t Now() const { return time_.tick; }

    const Environment env_;
    const World& world_;
    const Simulation& simulation_;
    const SceneTime& time_;
    const Duration tickPeriod_;
    const std::uint64_t ticksPerSecond_;
    Counter& skippedSnapshots_;
    FrameRecorder recorder_;
    std::deque<Sender> senders_;
    WorkerTasks tasks_;

    std::vector<Client> clients_;
    std::unordered_map<PlayerId, std::size_t> indexOfPlayer_;
    // Indexes of the clients, in the order in which they are served.
    std::vector<std::uint32_t> order_;
    std::size_t packedClients_ = 0;

    std::shared_ptr<const WalkMap> sentWalls_;
    std::shared_ptr<const std::vector<SendBuffer>> wallParts_;
    std::uint64_t wallsSentAt_ = 0;
};

}  // namespace tickroom::detail
