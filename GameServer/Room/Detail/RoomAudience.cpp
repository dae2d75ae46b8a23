#include "GameServer/Room/Detail/RoomAudience.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Replication/ComponentMeter.h"
#include "ServerCore/Base/Prefetch.h"

namespace tickroom::detail {
namespace {

// A client whose picture is more than a second old gets every fourth snapshot; one whose socket is full, every tenth.
constexpr std::uint64_t kLaggingInterval = 4;
constexpr std::uint64_t kBackloggedInterval = 10;

constexpr std::size_t kPrefetchedClients = 16;
// With fewer for each, waking a worker would cost more than it saves.
constexpr std::size_t kLeastClientsForASender = 128;

}  // namespace

RoomAudience::RoomAudience(const Environment& env, Scene& scene, const ReplicationSchema& schema,
                           const Simulation& simulation, Duration tickPeriod, Workers& workers)
    : env_(env),
      world_(scene.GetWorld()),
      simulation_(simulation),
      time_(scene.Time()),
      tickPeriod_(tickPeriod),
      // In a slow room, the snapshots that a lagging client skips must not keep it lagging.
      ticksPerSecond_(std::max<std::uint64_t>(std::chrono::seconds(1) / tickPeriod, kLaggingInterval + 4)),
      skippedSnapshots_(env.counters["snapshots.skipped"]),
      recorder_(env, scene, schema),
      tasks_(&workers) {
    senders_.emplace_back(env, recorder_.Frame(), world_, simulation.Type().view);
}

void RoomAudience::Add(PlayerId player, Entity avatar, std::shared_ptr<PlayerLink> link) {
    indexOfPlayer_[player] = clients_.size();
    clients_.push_back({.player = player, .avatar = avatar, .link = std::move(link), .joinedAt = Now()});
    Client& client = clients_.back();
    if (client.link->lane) client.link->lane->BeginVisit();
    if (!client.link->takesPackedSnapshots) return;
    client.baseline.packed.emplace();
    ++packedClients_;
}

void RoomAudience::Remove(PlayerId player) {
    Client* client = Find(player);
    if (!client) return;
    if (!client->outbox.empty()) client->link->Send(SendBuffer::Join(client->outbox));
    if (client->baseline.packed) --packedClients_;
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
    return client ? senders_.front().encoder.FindThing(client->baseline, client->avatar, thing, lastTick) : Entity();
}

std::vector<Entity> RoomAudience::ToldTo(PlayerId player) {
    std::vector<Entity> objects;
    if (const Client* client = Find(player)) {
        for (const Baseline::Known& known : client->baseline.known) {
            // While a client's snapshots are skipped, an id that it knows may pass to a new object.
            const TickFrame::Thing& thing = recorder_.Frame().Things()[known.id];
            if (thing.bornAt <= std::max(known.exactAt, client->baseline.knewAllAt)) objects.push_back(thing.entity);
        }
    }
    return objects;
}

std::vector<std::pair<std::string_view, std::uint64_t>> RoomAudience::BytesByComponent(
    const ReplicationSchema& schema) const {
    ComponentMeter meter(schema, recorder_.Frame());
    for (const Client& client : clients_) meter.AddViewer(client.baseline);
    return meter.Bytes();
}

void RoomAudience::Queue(PlayerId player, const SendBuffer& frames) {
    if (Client* client = Find(player)) client->outbox.push_back(frames);
}

void RoomAudience::QueueForAll(const SendBuffer& frames) {
    for (Client& client : clients_) client.outbox.push_back(frames);
}

void RoomAudience::SendUpdates(Duration tickCost) {
    RefreshWalls();
    recorder_.Record({.plain = packedClients_ != clients_.size(), .packed = packedClients_ != 0});
    OrderClients();
    const std::size_t count = SenderCount();
    while (senders_.size() < count) senders_.emplace_back(env_, recorder_.Frame(), world_, simulation_.Type().view);
    for (std::size_t index = 0; index < count; ++index) {
        senders_[index].next = order_.size() * index / count;
        senders_[index].end = order_.size() * (index + 1) / count;
    }
    // A sender that has done its own share helps with the others. What a client gets does not depend on who sends it.
    const auto send = [&](std::size_t index) {
        senders_[index].encoder.BeginFrame();
        for (std::size_t turn = 0; turn < count; ++turn)
            SendShare(senders_[index], senders_[(index + turn) % count], tickCost);
    };
    tasks_.Run(count, std::cref(send));
    // Only now, so that the I/O thread wakes once and finds every batch.
    for (const Client& client : clients_) client.link->Flush();
}

// A game's canSee is promised the room's own thread.
std::size_t RoomAudience::SenderCount() const {
    if (clients_.size() < 2 * kLeastClientsForASender || simulation_.Type().view.canSee) return 1;
    return std::min(clients_.size() / kLeastClientsForASender, tasks_.ThreadCount());
}

// Neighbours see much the same things. In a crowd they are served in a row, so that those things are in the cache, and
// so that each sender encodes only the things of its own region.
void RoomAudience::OrderClients() {
    const bool isCrowd = clients_.size() >= kLeastClientsForASender;
    if (order_.size() == clients_.size() && !(isCrowd && Now() % ticksPerSecond_ == 0)) return;
    order_.resize(clients_.size());
    std::iota(order_.begin(), order_.end(), 0U);
    if (!isCrowd) return;
    std::vector<std::pair<float, float>> rowsAndColumns;
    rowsAndColumns.reserve(clients_.size());
    for (const Client& client : clients_) {
        const Vec2 place{client.baseline.own.x, client.baseline.own.y};
        const Vec2 cell = IsFinite(place) ? place / simulation_.Type().view.radius : Vec2{};
        rowsAndColumns.emplace_back(std::floor(cell.y), cell.x);
    }
    std::ranges::sort(order_, {}, [&](std::uint32_t index) { return rowsAndColumns[index]; });
}

void RoomAudience::SendShare(Sender& sender, Sender& owner, Duration tickCost) {
    for (;;) {
        const std::size_t first = owner.next.fetch_add(kPrefetchedClients, std::memory_order_relaxed);
        if (first >= owner.end) return;
        const auto some = std::span(order_).subspan(first, std::min(kPrefetchedClients, owner.end - first));
        for (const std::uint32_t index : some) Prefetch(&clients_[index]);
        for (const std::uint32_t index : some) {
            clients_[index].link->Prefetch();
            clients_[index].baseline.Prefetch();
        }
        for (const std::uint32_t index : some) {
            SendBatch(sender, clients_[index]);
            clients_[index].link->tickCost.store(tickCost, std::memory_order_relaxed);
        }
    }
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

bool RoomAudience::IsSnapshotDue(const Client& client, const SnapshotLane::Plan& plan) const {
    if (plan.route == SnapshotLane::Route::Skip) return false;
    const std::uint64_t interval = IsBacklogged(client)       ? kBackloggedInterval
                                   : Now() < client.lagsUntil ? kLaggingInterval
                                                              : 1;
    return Now() >= client.lastSnapshotAt + interval;
}

void RoomAudience::SendBatch(Sender& sender, Client& client) {
    Viewpoint viewpoint{.avatar = client.avatar,
                        .lastInput = client.lastInput,
                        .awaitsReply = client.awaitsReply,
                        .lane = client.link->lane};
    if (viewpoint.lane) viewpoint.plan = viewpoint.lane->PlanSnapshot(tickPeriod_);
    viewpoint.skipsSnapshot = !client.awaitsReply && !IsSnapshotDue(client, viewpoint.plan);
    client.awaitsReply = false;
    if (!client.outbox.empty())
        client.outbox.insert(client.outbox.begin(), SnapshotEncoder::EncodeWait(client.baseline));
    // A player whose avatar has gone keeps looking at where it was.
    if (!simulation_.ReadOwnState(client.avatar, viewpoint.own))
        viewpoint.own = {.x = client.baseline.own.x, .y = client.baseline.own.y};
    if (viewpoint.skipsSnapshot) {
        skippedSnapshots_.Add();
    } else {
        client.lastSnapshotAt = Now();
        QueueWalls(client);
        QueueGround(client);
        if (simulation_.ReadOwnStep(client.avatar, sender.ownStep)) viewpoint.ownStep = &sender.ownStep;
    }
    const SendBuffer batch = sender.encoder.Encode(client.baseline, viewpoint);
    if (!client.outbox.empty()) {
        client.outbox.push_back(batch);
        client.link->Enqueue(client.outbox);
        client.outbox.clear();
    } else if (batch.Size() > 0) {
        client.link->Enqueue({&batch, 1});
    }
}

}  // namespace tickroom::detail
