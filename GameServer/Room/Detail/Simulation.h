#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "GameServer/Replication/Rewind.h"
#include "GameServer/Room/GameDefinition.h"
#include "GameServer/Room/Room.h"
#include "GameServer/Room/RoomMessages.h"
#include "GameServer/Room/RoomSight.h"
#include "GameServer/Scene/ObjectRecord.h"
#include "GameServer/Scene/PlayerInput.h"
#include "GameServer/Scene/TickProfiler.h"

namespace tickroom::detail {

// Raised by any change to the engine that gives the same inputs another state.
inline constexpr std::uint32_t kSimulationVersion = 2;

// The part of a room that a replay repeats: it applies messages to a scene, and knows no client or clock.
class Simulation {
public:
    // Answers RoomContext::findThing: from what the client has been told, or from a replay.
    using ThingFinder = std::function<Entity(PlayerId, std::uint32_t thing)>;

    // The scene is new, and made with OptionsOf. The type is the start's.
    Simulation(Logger& log, Scene& scene, const GameDefinition& game, const RoomStart& start, ThingFinder findThing);
    ~Simulation();
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;

    // Throws Error if the game has no such room type.
    static RoomOptions OptionsOf(const GameDefinition& game, const RoomStart& start);

    // These three throw what the game's code threw. A join that throws leaves no object behind.
    void Begin();
    // Right after Begin, for a start with a checkpoint. In between, the scene is just as it was saved.
    void FinishRestoring();
    void Apply(const JoinMessage& message);
    // Returns what StateOf would.
    std::optional<std::string> Apply(const LeaveMessage& message);
    void Apply(const SteerMessage& message);
    void Apply(const GameMessage& message);
    void Apply(const SavedMessage& message);
    void Apply(const TableMessage& message);
    // What the game's code throws is the result of these two. Unless it is a Failure, it is logged, and the result has
    // Reason::Failed and does not tell what it was.
    Result<std::string> Apply(const RequestMessage& message);
    Result<> Apply(const MatchMessage& message);
    // Before a tick's messages.
    void PrefetchPlayers();
    // After each tick of the scene.
    void EndTick();

    // The players and the scene, as the checkpoint of a later start.
    ByteList Save() const;
    std::uint64_t Hash() const { return scene_.Hash(); }
    // The player's character: as it is now, or as it was when their avatar was destroyed. Nothing if the game has none
    // to give.
    std::optional<std::string> StateOf(PlayerId player) const;
    std::map<PlayerId, Entity> Players() const;

    bool Has(PlayerId player) const { return players_.contains(player); }
    // These two also know an avatar that has been destroyed, and give an empty value for a stranger.
    Entity AvatarOf(PlayerId player) const;
    PlayerId PlayerOf(Entity avatar) const;
    // The same, and it still knows a player during the tick that follows their leaving.
    NamedPlayer WhoIs(Entity avatar) const;

    RoomSight Sight() const { return {scene_, type_, start_.tickPeriod, walls_, Players()}; }
    const RoomType& Type() const { return type_; }
    // Null if the type has none.
    const RoomHandler* FindHandler(RoomHandler::Kind kind, const std::string& name) const;
    // After Begin, its tables may be switched only by a TableMessage.
    RoomResources& Resources() { return resources_; }
    // Replaced when the walls change.
    const std::shared_ptr<const WalkMap>& Walls() const { return walls_; }
    // False, and no change, if the avatar has gone.
    bool ReadOwnState(Entity avatar, OwnState& own) const;
    // Null unless the room is on a level.
    const Ground* GetGround() const { return ground_.get(); }
    // False, and no change, if the avatar has gone, or if characters only walk on flat ground here.
    bool ReadOwnStep(Entity avatar, OwnStep& own) const;

private:
    struct Player {
        PlayerInfo info;
        GameObject avatar;
        std::optional<std::string> stateAtDestruction;
    };

    struct Leaver {
        NamedPlayer player;
        std::uint64_t leftAt;
    };

    GameObject FindThing(GameObject avatar, std::uint32_t thing) const;
    template <typename T, typename Function>
    Result<T> Answering(std::string_view what, std::string_view forWhom, Function function) const;
    void AddPlayer(const PlayerInfo& info, GameObject avatar);
    void OnDespawn(GameObject object);
    void Step(GameObject avatar, const Character& paced, const SteerMessage& message);
    void PutOnGround(Transform& transform);
    const Character* MovableCharacter(Entity avatar) const;
    float SpeedOf(const Character& character) const;
    float LagTicksOf(const Input& input) const;
    void RefreshWalls();
    template <typename Function>
    void Logging(std::string_view what, const Player& player, Function function) const;
    std::optional<std::string> StateOf(const Player& player) const;
    void Restore(ConstBytes save);

    Logger& log_;
    Scene& scene_;
    TickProfiler& profiler_;
    const RoomStart& start_;
    const RoomType& type_;
    const ThingFinder findThing_;
    RoomResources resources_;
    const RoomContext context_;
    const float tickSeconds_;
    const std::shared_ptr<const Ground> ground_;
    std::unordered_map<PlayerId, Player> players_;
    std::unordered_map<Entity, PlayerId> playersByAvatar_;
    std::unordered_map<Entity, Leaver> leaversByAvatar_;
    Query<const Avatar, const ObjectLink> avatars_;
    Query<const Character, Without<Inactive>, Without<Disabled<Character>>> movable_;
    Query<Rewindable, const ObjectLink, const Transform, Without<Inactive>> rewindable_;
    std::shared_ptr<const WalkMap> walls_;
    std::uint64_t wallRevision_ = 0;
};

}  // namespace tickroom::detail
