#include "GameServer/Room/PlayRoom.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "GameServer/Scene/PlayerInput.h"
#include "GameServer/Scene/SceneAccess.h"
#include "Protocol/ServerPackets.h"
#include "ServerCore/Base/Prefetch.h"
#include "ServerCore/Job/JobSystem.h"

namespace tickroom::detail {
namespace {

bool HasParcelHandler(const RoomType& type) {
    return std::ranges::any_of(type.handlers,
                               [](const auto& entry) { return entry.second.kind == RoomHandler::Kind::Parcel; });
}

}  // namespace

PlayRoom::PlayRoom(JobSystem& jobs, const GameDefinition& game, RoomStart start, const PlayRoomSettings& settings,
                   RoomHost& host)
    : Room(jobs, fmt::format("{}-{}", start.type, start.id), Simulation::OptionsOf(game, start)),
      env_(jobs.Env()),
      game_(game),
      start_(std::move(start)),
      ticksPerHash_(settings.ticksPerHash),
      host_(host),
      simulation_(env_.log, GetScene(), game, start_,
                  [this](PlayerId player, std::uint32_t thing) { return FindThing(player, thing); }),
      audience_(env_, GetScene(), game.Replication(), simulation_, start_.tickPeriod, GetWorkers()),
      saver_(env_, Name(), start_, GetWorld(), simulation_, host, settings.savePeriod, settings.traits),
      parcels_(env_, {.queue = *this,
                      .host = host,
                      .run =
                          [this](const std::function<void()>& job) {
                              if (!isOver_) UnlessFailed(std::cref(job));
                          },
                      .offer = std::bind_front(&PlayRoom::OfferParcel, this)}),
      takesParcels_(HasParcelHandler(simulation_.Type())),
      profiler_(SceneAccess::ProfilerOf(GetScene())),
      profile_(env_, Name(), start_.tickPeriod, profiler_, settings.overrunLog) {}

// A message is recorded after it has been applied, so that a replay already has the answers that findThing gave.
template <typename Message>
auto PlayRoom::Apply(const Message& message) {
    const auto record = [&] {
        if (recorder_) recorder_->Add(message);
    };
    if constexpr (std::is_void_v<decltype(simulation_.Apply(message))>) {
        try {
            simulation_.Apply(message);
        } catch (...) {
            record();
            throw;
        }
        record();
    } else {
        auto result = simulation_.Apply(message);
        record();
        return result;
    }
}

// Apply, for a message that has a Result.
template <typename Message>
auto PlayRoom::Ask(const Message& message) {
    auto result = Apply(message);
    if (result.reason == Reason::Failed) env_.counters["rooms.handlers_threw"].Add();
    return result;
}

Entity PlayRoom::FindThing(PlayerId player, std::uint32_t thing) {
    const bool isCaller = callInHand_ && callInHand_->player == player;
    const auto lastTick = isCaller ? std::optional(callInHand_->lastTick) : std::nullopt;
    const Entity found = audience_.FindThing(player, thing, lastTick);
    if (recorder_) recorder_->Add(ThingEntry{found});
    return found;
}

std::vector<PlayerId> PlayRoom::Restore(std::uint64_t savedHash) {
    simulation_.Begin();
    saver_.NoteRestored(savedHash);
    const std::uint64_t hash = simulation_.Hash();
    if (hash == savedHash) {
        env_.log.Info("room {} restored at tick {} with hash {:016x}", Name(), GetScene().Time().tick, hash);
    } else {
        env_.counters["checkpoints.changed"].Add();
        env_.log.Warning("room {} restored with hash {:016x}, not {:016x}: a type is saved differently now", Name(),
                         hash, savedHash);
    }
    simulation_.FinishRestoring();
    std::vector<PlayerId> members;
    for (const auto& [player, avatar] : simulation_.Players()) members.push_back(player);
    return members;
}

void PlayRoom::Begin(ReplaySink sink, const std::set<PlayerId>& seated) {
    try {
        if (start_.checkpoint.empty()) simulation_.Begin();
    } catch (...) {
        env_.log.Error("{} could not start: {}", Name(), CurrentExceptionText());
        StopTicking();
        isOver_ = true;
        RefuseJoins("the room could not start");
        host_.Report({start_.id, 0, CloseRoom{*closedBecause_}});
        return;
    }
    if (sink) {
        recorder_.emplace(std::move(sink), ReplayHeader{kSimulationVersion, game_.simulationVersion, start_,
                                                        simulation_.Resources().Current(simulation_.Type().tables)});
    }
    for (const PlayerId player : seated) saver_.AddPlayer(player, simulation_.StateOf(player));
    for (const auto& [player, avatar] : simulation_.Players()) {
        if (!seated.contains(player)) Apply(LeaveMessage{player});
    }
    for (const auto& [player, avatar] : simulation_.Players()) {
        LetGoOfTheControls(player);
        CheckParcels(player);
    }
}

void PlayRoom::End() {
    RefuseJoins("the room has closed");
    PassOnPosts();
    saver_.Save();
    isOver_ = true;
    StopRecording();
    host_.Report({start_.id, 0, RoomReport::Stopped{}});
}

void PlayRoom::Suspend() {
    if (!simulation_.Type().checkpoints || closedBecause_) {
        End();
        return;
    }
    PassOnPosts();
    const bool isSaved = saver_.Save();
    isOver_ = true;
    if (isSaved) {
        env_.log.Info("room {} saved at tick {} with hash {:016x}", Name(), GetScene().Time().tick, saver_.SavedHash());
    }
    StopRecording();
    host_.Report({start_.id, 0, RoomReport::Stopped{.isLost = !isSaved}});
}

void PlayRoom::RefuseJoins(const std::string& reason) {
    closedBecause_ = reason;
    saver_.DropCheckpoint();
}

void PlayRoom::Join(Entrant entrant) {
    const PlayerId player = entrant.player.id;
    std::optional<std::string> refusal = closedBecause_;
    try {
        if (!refusal) Apply(JoinMessage{entrant.player});
    } catch (...) {
        refusal = CurrentExceptionText();
        env_.log.Info("{}: onJoin refused {}: {}", Name(), entrant.player.name, *refusal);
    }
    if (!refusal) {
        saver_.AddPlayer(player, std::move(entrant.player.state));
        if (entrant.link) Attach(entrant);
        CheckParcels(player);
    }
    host_.Report({start_.id, player, RoomReport::Entered{std::move(refusal)}});
}

void PlayRoom::Leave(PlayerId player) {
    TICKROOM_ASSERT(simulation_.Has(player));
    RemoveClient(player);
    saver_.RemovePlayer(player, Apply(LeaveMessage{player}));
    parcels_.RemovePlayer(player);
    PassOnPosts();
    saver_.SaveIfDue();
}

void PlayRoom::Detach(PlayerId player) {
    RemoveClient(player);
    LetGoOfTheControls(player);
}

void PlayRoom::Reattach(const Entrant& entrant) {
    if (!simulation_.Has(entrant.player.id)) return;
    Detach(entrant.player.id);
    Attach(entrant);
}

void PlayRoom::Attach(const Entrant& entrant) {
    const PlayerId player = entrant.player.id;
    audience_.Add(player, simulation_.AvatarOf(player), entrant.link);
    entrant.link->DropInputs();
    // What was meant for one room must not reach the next.
    if (!entrant.keepsMessages) entrant.link->DropMessages(Failure("you were in no room", Reason::NotFound));
    entrant.link->Send(
        packets::Joined(entrant.request, entrant.listing, start_.tickPeriod, simulation_.Type().view.radius));
}

// The packets that the client sent before it went still take effect, and it still gets the answers to them.
void PlayRoom::RemoveClient(PlayerId player) {
    RoomAudience::Client* client = audience_.Find(player);
    if (!client) return;
    std::vector<ClientMessage> lastMessages = client->link->TakeMessages(player);
    for (ClientMessage& sent : lastMessages) Serve(*client, std::move(sent));
    if (!lastMessages.empty()) ObeyCommands();
    audience_.Remove(player);
    SendReplies();
}

// The player stands still with no button held, and keeps their aim.
void PlayRoom::LetGoOfTheControls(PlayerId player) {
    const auto* input = GetWorld().TryGet<const PlayerInput>(simulation_.AvatarOf(player));
    if (!input) return;
    const auto aim = static_cast<std::uint32_t>(std::abs(input->aimDegrees) * Input::kAimPerDegree);
    Apply(SteerMessage{.player = player, .input = {.aim = aim}, .moves = false});
}

void PlayRoom::Inspect(const std::function<void(const RoomSight&)>& look) {
    if (hasFailed_) return;
    RoomSight sight = simulation_.Sight();
    sight.toldTo = [this](PlayerId player) { return audience_.ToldTo(player); };
    look(sight);
}

void PlayRoom::Broadcast(const SendBuffer& frames) {
    UnlessFailed([&] { audience_.QueueForAll(frames); });
}

void PlayRoom::Tick() {
    UnlessFailed([&] { Room::Tick(); });
}

void PlayRoom::BeginTick() {
    profile_.BeginTick();
    for (const RoomAudience::Client& client : audience_.Clients()) Prefetch(client.link.get());
    for (TableVersion& table : simulation_.Resources().TakeReloaded(simulation_.Type().tables))
        Apply(TableMessage{std::move(table)});
    simulation_.PrefetchPlayers();
    for (RoomAudience::Client& client : audience_.Clients()) ApplyInputs(client);
}

void PlayRoom::ApplyInputs(RoomAudience::Client& client) {
    steers_.clear();
    messages_.clear();
    client.lastInput = client.link->Take(client.player, steers_, messages_);
    for (const SteerMessage& steer : steers_) {
        Apply(steer);
        audience_.NoteInput(client, steer.input);
    }
    // A hidden browser tab stays connected and sends no more inputs, whatever was held at that moment.
    if (audience_.HasJustFallenSilent(client)) LetGoOfTheControls(client.player);
    for (ClientMessage& sent : messages_) Serve(client, std::move(sent));
}

void PlayRoom::Serve(RoomAudience::Client& client, ClientMessage sent) {
    if (!sent.reply) {
        Apply(sent.message);
        return;
    }
    const RequestMessage call{RoomHandler::Kind::Call, client.player, std::move(sent.message.type),
                              std::move(sent.message.bytes)};
    callInHand_ = CallInHand{client.player, sent.lastTick};
    Result<std::string> result = Ask(call);
    callInHand_.reset();

    const bool waitsForSave =
        result && simulation_.FindHandler(call.kind, call.name)->replyTime == ReplyTime::OnceSaved;
    HeldReply reply{std::move(sent.reply), std::move(result)};
    client.awaitsReply = true;
    if (waitsForSave) {
        saver_.RequestSave(client.player, [held = std::move(reply)] { held.send(held.result); });
    } else {
        replies_.push_back(std::move(reply));
    }
}

void PlayRoom::SendReplies() {
    for (HeldReply& reply : replies_) reply.send(std::move(reply.result));
    replies_.clear();
}

void PlayRoom::PostRequest(std::function<Result<>()> work, OnResult<> done) {
    DoEssential([this, request = std::move(work), tell = std::move(done)] {
        Result<> result = Failure("the room has closed", Reason::NotFound);
        if (!isOver_) UnlessFailed([&] { result = request(); });
        if (tell) tell(std::move(result));
    });
}

void PlayRoom::Deliver(PlayerId player, PackedMessage message, OnResult<> done) {
    RequestMessage request{RoomHandler::Kind::Post, player, std::move(message.type), std::move(message.bytes)};
    PostRequest(
        [this, post = std::move(request)]() -> Result<> {
            const Result<std::string> result = Ask(post);
            if (!result) return result.AsFailure();
            return {};
        },
        std::move(done));
}

void PlayRoom::StartMatch(std::vector<std::vector<PlayerId>> teams, OnResult<> done) {
    PostRequest(
        [this, match = MatchMessage{std::move(teams)}]() -> Result<> {
            const auto isConnected = [this](PlayerId player) { return audience_.Find(player) != nullptr; };
            for (const std::vector<PlayerId>& team : match.teams) {
                if (!std::ranges::all_of(team, isConnected))
                    return Failure("a player of the match has gone", Reason::NotFound);
            }
            return Ask(match);
        },
        std::move(done));
}

void PlayRoom::CheckParcels(PlayerId player) {
    if (takesParcels_ && !isOver_ && simulation_.Has(player)) parcels_.BeginRound(player);
}

void PlayRoom::OfferParcel(PlayerId player, const WaitingParcel& parcel) {
    if (!simulation_.FindHandler(RoomHandler::Kind::Parcel, parcel.message.type)) return;
    if (Ask(RequestMessage{RoomHandler::Kind::Parcel, player, parcel.message.type, parcel.message.bytes})) {
        env_.counters["parcels.taken"].Add();
        saver_.NoteParcelTaken(player, parcel.key);
    } else {
        env_.counters["parcels.declined"].Add();
    }
}

void PlayRoom::SendUpdates() {
    const std::uint64_t tick = GetScene().Time().tick;
    profiler_.Enter(TickPhase::Recording);
    simulation_.EndTick();
    if (recorder_) {
        recorder_->Add(TickEntry{});
        if (tick % ticksPerHash_ == 0) RecordHash();
    }
    profiler_.Enter(TickPhase::Commands);
    ObeyCommands();
    profiler_.Enter(TickPhase::Snapshots);
    audience_.SendUpdates(LastTickCost());
    SendReplies();
    profiler_.Enter(TickPhase::Saving);
    saver_.SaveIfDue();
    tickCost_.store(profile_.EndTick(tick, [this] { return audience_.BytesByComponent(game_.Replication()); }),
                    std::memory_order_relaxed);
}

void PlayRoom::RecordHash() {
    try {
        const HashEntry hash{simulation_.Hash()};
        recorder_->Add(SceneDigest::Of(GetScene()));
        recorder_->Add(hash);
    } catch (...) {
        env_.log.Error("{} cannot be hashed: {}", Name(), CurrentExceptionText());
    }
    if (!recorder_->EndBlock()) recorder_.reset();
}

void PlayRoom::StopRecording() {
    if (recorder_) RecordHash();
    recorder_.reset();
}

void PlayRoom::ObeyCommands() {
    const auto reportForPlayer = [&](const auto& command) {
        if (const PlayerId player = simulation_.PlayerOf(command.avatar)) host_.Report({start_.id, player, command});
    };
    packets_.Each([&](const SendPacket& packet) {
        if (packet.avatar) {
            audience_.Queue(simulation_.PlayerOf(packet.avatar), packet.frame);
        } else {
            audience_.QueueForAll(packet.frame);
        }
    });
    saves_.Each([&](const SaveNow& request) { RequestSave(request); });
    PassOnPosts();
    moves_.Each(reportForPlayer);
    kicks_.Each(reportForPlayer);
    locks_.Each([&](const LockRoom& lock) {
        saver_.Traits().isLocked = lock.isLocked;
        host_.Report({start_.id, 0, lock});
    });
    closes_.Each([&](const CloseRoom& close) {
        RefuseJoins("the room has closed");
        host_.Report({start_.id, 0, close});
    });
}

void PlayRoom::PassOnPosts() {
    posts_.Each([&](const PostToServer& post) { host_.Report({start_.id, simulation_.WhoIs(post.avatar).id, post}); });
}

void PlayRoom::SaveAndCall(PlayerId player, std::function<void()> onDurable) {
    saver_.RequestSave(player, std::move(onDurable));
    saver_.SaveIfDue();
}

void PlayRoom::RequestSave(const SaveNow& request) {
    const SavedMessage saved{simulation_.PlayerOf(request.avatar), request.tag};
    saver_.RequestSave(saved.player, [room = weak_from_this(), saved] {
        if (const auto alive = std::static_pointer_cast<PlayRoom>(room.lock())) alive->Post(&PlayRoom::OnSaved, saved);
    });
}

void PlayRoom::OnSaved(const SavedMessage& message) {
    Apply(message);
}

}  // namespace tickroom::detail
