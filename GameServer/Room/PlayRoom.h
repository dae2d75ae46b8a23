#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <new>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "GameServer/Room/Detail/ParcelReader.h"
#include "GameServer/Room/Detail/ReplayFormat.h"
#include "GameServer/Room/Detail/RoomAudience.h"
#include "GameServer/Room/Detail/RoomSaver.h"
#include "GameServer/Room/Detail/Simulation.h"
#include "GameServer/Room/RoomProfile.h"
#include "ServerCore/Base/MemoryReserve.h"

namespace tickroom::detail {

struct PlayRoomSettings {
    RoomTraits traits;
    Duration savePeriod{};
    std::uint64_t ticksPerHash = 20;
    std::shared_ptr<OverrunLog> overrunLog{};
};

// A room of a registered type. It joins three parts, which know nothing of the lobby or of each other's work:
//
//     the clients' links -> Simulation -> RoomAudience -> the clients' links
//                                      -> RoomSaver    -> the host
//
// Whatever enters the simulation passes through Apply, which also records it for a replay. The public functions are the
// room's jobs. It answers each Join, Leave, End and Suspend to its host, exactly once.
class PlayRoom final : public Room {
public:
    struct Entrant {
        PlayerInfo player;
        // Null for a player who has no connection just now.
        std::shared_ptr<PlayerLink> link;
        std::uint32_t request = 0;
        RoomInfo listing;
        // The messages that wait in the link were sent to this room.
        bool keepsMessages = false;
    };

    PlayRoom(JobSystem& jobs, const GameDefinition& game, RoomStart start, const PlayRoomSettings& settings,
             RoomHost& host);

    // Posts one of the jobs below. Any thread.
    template <typename Job, typename... Arguments>
    void Post(Job job, Arguments... arguments) {
        DoEssential([this, job, ... stored = std::move(arguments)]() mutable {
            UnlessFailed([&] { (this->*job)(std::move(stored)...); });
        });
    }
    // Whether it has run out of memory. It then does nothing more, and does not even report that, since a report needs
    // memory too. Any thread.
    bool HasFailed() const { return hasFailed_; }
    // Any thread.
    Duration LastTickCost() const { return tickCost_.load(std::memory_order_relaxed); }
    Duration TickPeriod() const { return start_.tickPeriod; }

    // Any thread; these two post their own jobs. `done` is called exactly once, on the room's thread, when the type's
    // function has returned. It may be empty.
    // Gives the message to RoomType::OnPost. With the player 0 it is for the room itself.
    void Deliver(PlayerId player, PackedMessage message, OnResult<> done);
    // Calls RoomType::onMatch. It fails, and calls nothing, unless all the players are inside and connected.
    void StartMatch(std::vector<std::vector<PlayerId>> teams, OnResult<> done);

    // For a TestServer, which runs no job while a test looks at the scene.
    Scene& SceneForTests() { return GetScene(); }

    // For a start with a checkpoint, before any job. Returns the checkpoint's players. Throws Error.
    std::vector<PlayerId> Restore(std::uint64_t savedHash);

    // The first job. The sink is empty unless the room is recorded. Of a checkpoint's players, those who are seated are
    // then as after Detach, and the others leave unsaved.
    void Begin(ReplaySink sink, const std::set<PlayerId>& seated);
    // The last job is one of these. End is for good. Suspend is until the next process, with the players still inside.
    void End();
    void Suspend();

    void Join(Entrant entrant);
    void Leave(PlayerId player);
    // The player stays, and has lost their connection or got a new one.
    void Detach(PlayerId player);
    void Reattach(const Entrant& entrant);

    void MarkAsServersOwn() { saver_.Traits().isServersOwn = true; }
    void SaveAndCall(PlayerId player, std::function<void()> onDurable);
    // The store has a new parcel for the player. The room also looks by itself, when they enter and when it is
    // restored.
    void CheckParcels(PlayerId player);

    // These three may be refused, so they are posted with DoAsync or DoLazily.
    void Inspect(const std::function<void(const RoomSight&)>& look);
    ProfileReport Profile() { return profile_.Watch(); }
    void Broadcast(const SendBuffer& frames);

private:
    // The client whose call is being served.
    struct CallInHand {
        PlayerId player = 0;
        std::uint32_t lastTick = 0;
    };

    struct HeldReply {
        OnResult<std::string> send;
        Result<std::string> result;
    };

    // A failed allocation may have left the scene half changed, so nothing of it is saved or sent afterwards.
    template <typename Function>
    void UnlessFailed(Function function) {
        try {
            const MemoryReserve::Expendable expendable;
            if (!hasFailed_) function();
        } catch (const std::bad_alloc&) {
            hasFailed_ = true;
            // Dropping them fails the calls.
            messages_.clear();
            replies_.clear();
            StopTicking();
        }
    }

    void Tick() override;
    void BeginTick() override;
    void SendUpdates() override;

    template <typename Message>
    auto Apply(const Message& message);
    template <typename Message>
    auto Ask(const Message& message);
    void PostRequest(std::function<Result<>()> work, OnResult<> done);
    Entity FindThing(PlayerId player, std::uint32_t thing);
    void RecordHash();
    void StopRecording();

    void Attach(const Entrant& entrant);
    void RemoveClient(PlayerId player);
    void ApplyInputs(RoomAudience::Client& client);
    void LetGoOfTheControls(PlayerId player);

    void Serve(RoomAudience::Client& client, ClientMessage sent);
    void SendReplies();

    void OfferParcel(PlayerId player, const WaitingParcel& parcel);

    void ObeyCommands();
    void PassOnPosts();
    void RequestSave(const SaveNow& request);
    void OnSaved(const SavedMessage& message);
    void RefuseJoins(const std::string& reason);

    const Environment env_;
    const GameDefinition& game_;
    const RoomStart start_;
    const std::uint64_t ticksPerHash_;
    RoomHost& host_;

    Simulation simulation_;
    RoomAudience audience_;
    RoomSaver saver_;
    ParcelReader parcels_;
    const bool takesParcels_;
    std::optional<ReplayWriter> recorder_;
    TickProfiler& profiler_;
    RoomProfile profile_;

    // Set once the room is closing, and told to whoever is still on their way in.
    std::optional<std::string> closedBecause_;
    // Set with the last save, or by a start that fails. Nothing that changed afterwards would be kept.
    bool isOver_ = false;
    std::atomic<bool> hasFailed_ = false;

    std::optional<CallInHand> callInHand_;
    // They wait for the end of the tick.
    std::vector<HeldReply> replies_;

    std::atomic<Duration> tickCost_{};
    // Kept between uses, so that a tick allocates nothing.
    std::vector<SteerMessage> steers_;
    std::vector<ClientMessage> messages_;

    EventReader<SaveNow> saves_{GetWorld()};
    EventReader<MovePlayer> moves_{GetWorld()};
    EventReader<KickPlayer> kicks_{GetWorld()};
    EventReader<LockRoom> locks_{GetWorld()};
    EventReader<CloseRoom> closes_{GetWorld()};
    EventReader<SendPacket> packets_{GetWorld()};
    EventReader<PostToServer> posts_{GetWorld()};
};

}  // namespace tickroom::detail
