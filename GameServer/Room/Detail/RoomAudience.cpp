#include "GameServer/Room/Detail/RoomAudience.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "ServerCore/Base/Prefetch.h"

namespace tickroom::detail {
namespace {

// A client whose picture is more than a second old gets every fourth snapshot; one whose socket is full, every tenth.
constexpr std::uint64_t kLaggingInterval = 4;
constexpr std::uint64_t kBackloggedInterval = 10;

constexpr std::size_t kPrefetchedClients = 16;

}  // namespace

RoomAudience::RoomAudience(const Environment& env, Scene& scene, const ReplicationSchema& schema,
                           const Simulation& simulation, Duration tickPeriod)
    : simulation_(simulation),
      time_(scene.Time()),
      // In a slow room, the snapshots that a lagging client skips must not keep it lagging.
      ticksPerSecond_(std::max<std::uint64_t>(std::chrono::seconds(1) / tickPeriod, kLaggingInterval + 4)),
      skippedSnapshots_(env.counters["snapshots.skipped"]),
      recorder_(env, scene, schema),
      encoder_(env, recorder_.Frame(), scene.GetWorld(), simulation.Type().view) {}

void RoomAudience::Add(PlayerId player, Entity avatar, std::shared_ptr<PlayerLink> link) {
    indexOfPlayer_[player] = clients_.size();
    clients_.push_back({.player = player, .avatar = avatar, .link = std::move(link), .joinedAt = Now()});
}

void RoomAudience::Remove(PlayerId player) {
    Client* client = Find(player);
    if (!client) return;
    if (!client->outbox.empty()) client->link->Send(SendBuffer::Join(client->outbox));
    // The last client takes its place.
    indexOfPlayer_[clients_.back().player] = indexOfPlayer_[player];
    indexOfPlayer_.erase(player);
    std::swap(*client, clients_.back());
    clients_.pop_back();
}

RoomAudience::Client* RoomAudience::Find(PlayerId player) {
    const auto found = indexOfPlayer_.find(player);
    return found == indexOfPlayer_.end() ? nullptr : &clients_[found->second];
}

void RoomAudience::NoteInput(Client& client, const Input& input) const {
    client.lastInputAt = Now();
    const std::uint64_t seen = input.viewTick;
    if (seen > client.joinedAt && seen + ticksPerSecond_ < Now()) client.lagsUntil = Now() + ticksPerSecond_;
}

Entity RoomAudience::FindThing(PlayerId player, std::uint32_t thing, std::optional<std::uint32_t> lastTick) {
    const Client* client = Find(player);
    return client ? encoder_.FindThing(client->baseline, client->avatar, thing, lastTick) : Entity();
}

void RoomAudience::Queue(PlayerId player, const SendBuffer& frames) {
    if (Client* client = Find(player)) client->outbox.push_back(frames);
}

void RoomAudience::QueueForAll(const SendBuffer& frames) {
    for (Client& client : clients_) client.outbox.push_back(frames);
}

void RoomAudience::SendUpdates(Duration tickCost) {
    RefreshWalls();
    recorder_.Record();
    encoder_.BeginFrame();
    for (std::size_t first = 0; first < clients_.size(); first += kPrefetchedClients) {
        const auto some = Clients().subspan(first, std::min(kPrefetchedClients, clients_.size() - first));
        for (const Client& client : some) {
            client.link->Prefetch();
            Prefetch(client.baseline.known.data());
        }
        for (Client& client : some) {
            SendBatch(client);
            client.link->tickCost.store(tickCost, std::memory_order_relaxed);
        }
    }
    // Only now, so that the I/O thread wakes once and finds every batch.
    for (const Client& client : clients_) client.link->Flush();
}

// Walls that keep changing are sent once a second.
void RoomAudience::RefreshWalls() {
    if (sentWalls_ == simulation_.Walls() || (sentWalls_ && Now() < wallsSentAt_ + ticksPerSecond_)) return;
    sentWalls_ = simulation_.Walls();
    wallParts_ = std::make_shared<std::vector<SendBuffer>>(EncodeWalls(*sentWalls_));
    wallsSentAt_ = Now();
}

// A large map has more walls than a client may have waiting, so it gets one part with each snapshot. A list that has
// been begun is finished, since a client cannot tell where the next would begin.
void RoomAudience::QueueWalls(Client& client) const {
    if (!client.walls || client.wallPartsSent == client.walls->size()) {
        if (client.walls == wallParts_) return;
        client.walls = wallParts_;
        client.wallPartsSent = 0;
    } else if (IsBacklogged(client)) {
        return;
    }
    client.outbox.push_back((*client.walls)[client.wallPartsSent++]);
}

// A level's ground is paced in the same way.
void RoomAudience::QueueGround(Client& client) const {
    const Ground* ground = simulation_.GetGround();
    if (!ground || !client.nextGroundPart || (*client.nextGroundPart > 0 && IsBacklogged(client))) return;
    const SendBuffer part = EncodeGround(*ground, (*client.nextGroundPart)++);
    if (part.Size() > 0) {
        client.outbox.push_back(part);
    } else {
        client.nextGroundPart.reset();
    }
}

bool RoomAudience::IsBacklogged(const Client& client) const {
    return client.link->QueuedBytes() > 2 * simulation_.Type().view.budgetBytes;
}

bool RoomAudience::IsSnapshotDue(const Client& client) const {
    if (client.awaitsReply) return true;
    const std::uint64_t interval = IsBacklogged(client)       ? kBackloggedInterval
                                   : Now() < client.lagsUntil ? kLaggingInterval
                                                              : 1;
    return Now() >= client.lastSnapshotAt + interval;
}

void RoomAudience::SendBatch(Client& client) {
    Viewpoint viewpoint{client.avatar, {}, client.lastInput, !IsSnapshotDue(client)};
    client.awaitsReply = false;
    // A player whose avatar has gone keeps looking at where it was.
    if (!simulation_.ReadOwnState(client.avatar, viewpoint.own))
        viewpoint.own = {.x = client.baseline.own.x, .y = client.baseline.own.y};
    if (viewpoint.skipsSnapshot) {
        skippedSnapshots_.Add();
    } else {
        client.lastSnapshotAt = Now();
        QueueWalls(client);
        QueueGround(client);
        if (simulation_.ReadOwnStep(client.avatar, ownStep_)) viewpoint.ownStep = &ownStep_;
    }
    const SendBuffer batch = encoder_.Encode(client.baseline, viewpoint);
    if (!client.outbox.empty()) {
        client.outbox.push_back(batch);
        client.link->Enqueue(client.outbox);
        client.outbox.clear();
    } else if (batch.Size() > 0) {
        client.link->Enqueue({&batch, 1});
    }
}

}  // namespace tickroom::detail
