#include "GameServer/Room/Detail/Simulation.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include "GameServer/Navigation/NavMesh.h"
#include "GameServer/Scene/SceneAccess.h"
#include "ServerCore/Base/Logger.h"
#include "ServerCore/Base/Prefetch.h"

namespace tickroom::detail {
namespace {

const RoomType& TypeOf(const GameDefinition& game, const RoomStart& start) {
    if (const RoomType* type = game.FindRoomType(start.type)) return *type;
    throw Error(fmt::format("this game has no room type '{}'", start.type));
}

}  // namespace

RoomOptions Simulation::OptionsOf(const GameDefinition& game, const RoomStart& start) {
    const RoomType& type = TypeOf(game, start);
    return {start.tickPeriod, type.fixedStepsPerTick, start.seed, game.SharedScenes(), type.physics, type.navMesh};
}

Simulation::Simulation(Logger& log, Scene& scene, const GameDefinition& game, const RoomStart& start,
                       ThingFinder findThing)
    : log_(log),
      scene_(scene),
      profiler_(SceneAccess::ProfilerOf(scene)),
      start_(start),
      type_(TypeOf(game, start)),
      findThing_(std::move(findThing)),
      resources_(game.Resources()),
      context_{scene, start.id, start.options, resources_.Manager(),
               [this](GameObject avatar, std::uint32_t thing) { return FindThing(avatar, thing); }},
      tickSeconds_(static_cast<float>(ToSeconds(start.tickPeriod))),
      ground_(type_.navMesh ? type_.navMesh->GetGround() : nullptr),
      avatars_(scene.GetWorld()),
      movable_(scene.GetWorld()),
      rewindable_(scene.GetWorld()) {
    RefreshWalls();
    SceneAccess::BeforeEachDespawn(scene_, [this](GameObject object) { OnDespawn(object); });
}

Simulation::~Simulation() {
    SceneAccess::BeforeEachDespawn(scene_, {});
}

template <typename Function>
void Simulation::Logging(std::string_view what, const Player& player, Function function) const {
    try {
        function();
    } catch (...) {
        log_.Error("{}-{}: {} for {} threw: {}", start_.type, start_.id, what, player.info.name,
                   CurrentExceptionText());
    }
}

template <typename T, typename Function>
Result<T> Simulation::Answering(std::string_view what, std::string_view forWhom, Function function) const {
    try {
        const TickProfiler::Scope timed(profiler_, {Activity::Kind::Handler, what});
        return function();
    } catch (const Failure& failure) {
        return failure;
    } catch (...) {
        log_.Error("{}-{}: {} for {} threw: {}", start_.type, start_.id, what, forWhom, CurrentExceptionText());
        return Failure("something has gone wrong on the server", Reason::Failed);
    }
}

void Simulation::Begin() {
    if (type_.onSetUp) type_.onSetUp(context_);
    if (!start_.checkpoint.empty()) {
        Restore(start_.checkpoint);
    } else if (type_.onCreate) {
        type_.onCreate(context_);
    }
    RefreshWalls();
}

void Simulation::FinishRestoring() {
    if (!type_.onRestore) return;
    type_.onRestore(context_);
    RefreshWalls();
}

ByteList Simulation::Save() const {
    SaveWriter out;
    out.Write(ConstBytes(scene_.Save()), static_cast<std::uint32_t>(players_.size()));
    for (const auto& [id, avatar] : Players())
        out.Write(id, players_.at(id).info.name, players_.at(id).info.state, avatar);
    return {out.Bytes().begin(), out.Bytes().end()};
}

void Simulation::Restore(ConstBytes save) {
    SaveReader in(save);
    scene_.Restore(in.Read<ConstBytes>());
    for (std::size_t count = in.ReadCount(); count > 0; --count) {
        PlayerInfo info;
        in.Read(info.id, info.name, info.state);
        AddPlayer(info, scene_.ObjectOf(in.Read<Entity>()));
    }
}

std::map<PlayerId, Entity> Simulation::Players() const {
    std::map<PlayerId, Entity> avatars;
    for (const auto& [id, player] : players_) avatars[id] = player.avatar.Id();
    return avatars;
}

void Simulation::AddPlayer(const PlayerInfo& info, GameObject avatar) {
    players_[info.id] = {info, avatar};
    playersByAvatar_[avatar.Id()] = info.id;
}

Entity Simulation::AvatarOf(PlayerId player) const {
    const auto found = players_.find(player);
    return found == players_.end() ? Entity() : found->second.avatar.Id();
}

PlayerId Simulation::PlayerOf(Entity avatar) const {
    const auto found = playersByAvatar_.find(avatar);
    return found == playersByAvatar_.end() ? 0 : found->second;
}

NamedPlayer Simulation::WhoIs(Entity avatar) const {
    if (const PlayerId player = PlayerOf(avatar)) return {player, players_.at(player).info.name};
    const auto leaver = leaversByAvatar_.find(avatar);
    return leaver == leaversByAvatar_.end() ? NamedPlayer() : leaver->second.player;
}

GameObject Simulation::FindThing(GameObject avatar, std::uint32_t thing) const {
    const Entity found = findThing_(PlayerOf(avatar.Id()), thing);
    return found ? scene_.ObjectOf(found) : GameObject();
}

const RoomHandler* Simulation::FindHandler(RoomHandler::Kind kind, const std::string& name) const {
    const auto found = type_.handlers.find(kind == RoomHandler::Kind::Parcel ? NameOfParcel(name) : name);
    return found != type_.handlers.end() && found->second.kind == kind ? &found->second : nullptr;
}

// Otherwise the player would keep whatever they had at their last save, though they may since have given it away.
void Simulation::OnDespawn(GameObject object) {
    const auto owner = players_.find(PlayerOf(object.Id()));
    if (owner != players_.end()) owner->second.stateAtDestruction = StateOf(owner->second);
}

std::optional<std::string> Simulation::StateOf(PlayerId player) const {
    return StateOf(players_.at(player));
}

std::optional<std::string> Simulation::StateOf(const Player& player) const {
    if (!player.avatar) return player.stateAtDestruction;
    std::optional<std::string> state;
    Logging("saveState", player, [&] {
        const TickProfiler::Scope timed(profiler_, {Activity::Kind::Function, "saveState"});
        if (type_.saveState) state = type_.saveState(player.avatar);
        if (state && state->size() > RoomType::kMaxStateBytes) {
            state.reset();
            throw Error("a player's state has more than 1 MiB");
        }
    });
    return state;
}

void Simulation::Apply(const JoinMessage& message) {
    if (Has(message.player.id)) throw Error("that player is in the room already");
    SceneAccess::CreateAllOrNothing(scene_, [&] {
        const GameObject avatar = type_.onJoin(context_, message.player);
        if (!avatar || avatar.Parent() || avatar.Get<Avatar>())
            throw Error("onJoin must return a root object that is nobody's avatar");
        avatar.KeepOnLoad();
        if (!avatar.Get<PlayerInput>()) avatar.Add<PlayerInput>();
        if (!type_.step.Name().empty() && !avatar.Get<StepState>()) avatar.Add<StepState>();
        if (ground_ && avatar.Get<const Character>()) PutOnGround(*avatar.Get<Transform>());
        avatar.Add(Avatar{message.player.id, message.player.name});
        AddPlayer(message.player, avatar);
    });
}

std::optional<std::string> Simulation::Apply(const LeaveMessage& message) {
    const auto leaver = players_.find(message.player);
    if (leaver == players_.end()) return {};
    // They stay listed until the end, so that OnDespawn knows them if onLeave despawns their avatar.
    const Player& player = leaver->second;
    if (type_.onLeave) Logging("onLeave", player, [&] { type_.onLeave(context_, player.info, player.avatar); });
    std::optional<std::string> state = StateOf(player);
    player.avatar.Destroy();
    leaversByAvatar_[player.avatar.Id()] = {{player.info.id, player.info.name}, scene_.Time().tick};
    playersByAvatar_.erase(player.avatar.Id());
    players_.erase(leaver);
    return state;
}

void Simulation::Apply(const SteerMessage& message) {
    const auto found = players_.find(message.player);
    if (found == players_.end()) return;
    const GameObject avatar = found->second.avatar;
    const Input& input = message.input;
    const float aimDegrees = AimOf(input.aim);
    World& world = scene_.GetWorld();
    if (auto* state = world.TryGet<PlayerInput>(avatar.Id())) {
        state->Apply(Vec2{static_cast<float>(input.moveX), static_cast<float>(input.moveY)} / Input::kFullMove,
                     aimDegrees, input.buttons);
        state->lagTicks = LagTicksOf(input);
    }
    const Character* character = MovableCharacter(avatar.Id());
    if (!character) return;
    Logging("a step", found->second, [&] {
        Step(avatar, {SpeedOf(*character), character->radius, character->blockedBy}, message);
    });
}

// A client predicts nothing while its speed is zero, so no step runs then.
void Simulation::Step(GameObject avatar, const Character& paced, const SteerMessage& message) {
    StepState none;
    StepState* state = &none;
    if (!type_.step.Name().empty()) {
        // A room may have been saved before its type had the function.
        if (!avatar.Get<StepState>()) avatar.Add<StepState>();
        state = &*avatar.Get<StepState>();
    }
    const Input& input = message.input;
    Transform& transform = *avatar.Get<Transform>();
    transform.rotationDegrees = AimOf(input.aim);
    if (!message.moves || paced.speed == 0) return;
    // A game's own step may have the character in the air.
    if (ground_ && (type_.step.Name().empty() || !ground_->HeightUnder({transform.position, transform.height})))
        PutOnGround(transform);

    Stride stride{{transform.position, transform.height},
                  MoveOf(input.moveX, input.moveY),
                  transform.rotationDegrees,
                  input.buttons,
                  tickSeconds_,
                  paced,
                  *walls_};
    // Plain walking is the engine's own work, and too brief to time for each input.
    std::optional<TickProfiler::Scope> timed;
    if (!type_.step.Name().empty()) timed.emplace(profiler_, Activity{Activity::Kind::Function, type_.step.Name()});
    type_.step.Step(stride, message.gameInput, *state);
    transform.position = stride.spot.position;
    transform.height = stride.spot.height;
}

// After a spawn or a teleport, a character may be nearer to a wall or a drop than the ground goes. It then belongs on
// its own storey, and not on one below.
void Simulation::PutOnGround(Transform& transform) {
    constexpr float kBesideInRadii = 2;
    constexpr float kFarthestInRadii = 256;
    const Spot spot{transform.position, transform.height};
    const std::optional<float> height = ground_->HeightUnder(spot);
    Spot footing{spot.position, height.value_or(spot.height)};
    if (!height || *height < spot.height - ground_->Clearance() / 2) {
        const std::optional<Spot> near =
            SceneAccess::FindFooting(scene_, spot, height ? kBesideInRadii : kFarthestInRadii);
        if (near && (!height || near->height > *height + ground_->Clearance() / 2)) footing = *near;
    }
    transform.position = footing.position;
    transform.height = footing.height;
}

void Simulation::Apply(const GameMessage& message) {
    const auto found = players_.find(message.player);
    if (found == players_.end() || !found->second.avatar) return;
    const GameObject avatar = found->second.avatar;
    Logging(message.type, found->second, [&] {
        const TickProfiler::Scope timed(profiler_, {Activity::Kind::Handler, message.type});
        if (const auto handler = type_.messages.find(message.type); handler != type_.messages.end()) {
            handler->second(avatar, message.bytes);
        } else if (const RoomHandler* post = FindHandler(RoomHandler::Kind::Post, message.type)) {
            post->handle(context_, avatar, message.bytes);
        }
    });
}

Result<std::string> Simulation::Apply(const RequestMessage& message) {
    const RoomHandler* handler = FindHandler(message.kind, message.name);
    if (!handler) {
        return Failure(fmt::format("a room of the type '{}' does not handle {}", start_.type, message.name),
                       Reason::NotFound);
    }
    GameObject avatar;
    std::string_view forWhom = "the room";
    if (message.player != 0 || message.kind != RoomHandler::Kind::Post) {
        const auto found = players_.find(message.player);
        if (found == players_.end()) return Failure("the player is not in the room", Reason::NotFound);
        if (!found->second.avatar) return Failure("the player's avatar has been destroyed", Reason::NotFound);
        avatar = found->second.avatar;
        forWhom = found->second.info.name;
    }
    return Answering<std::string>(message.name, forWhom,
                                  [&] { return handler->handle(context_, avatar, message.bytes); });
}

Result<> Simulation::Apply(const MatchMessage& message) {
    std::vector<std::vector<GameObject>> teams;
    for (const std::vector<PlayerId>& members : message.teams) {
        std::vector<GameObject>& avatars = teams.emplace_back();
        for (const PlayerId member : members) {
            const auto found = players_.find(member);
            if (found == players_.end() || !found->second.avatar)
                return Failure("a player of the match is not in the room", Reason::NotFound);
            avatars.push_back(found->second.avatar);
        }
    }
    return Answering<std::monostate>("onMatch", "the room", [&] {
        if (type_.onMatch) type_.onMatch(context_, teams);
        return Result<>();
    });
}

void Simulation::Apply(const TableMessage& message) {
    resources_.Switch(message.version);
    if (!type_.onTableReloaded) return;
    const TickProfiler::Scope timed(profiler_, {Activity::Kind::Function, "onTableReloaded"});
    Logging("onTableReloaded", Player{{.name = "the room"}},
            [&] { type_.onTableReloaded(context_, message.version.name); });
}

void Simulation::Apply(const SavedMessage& message) {
    const auto found = players_.find(message.player);
    const Player player = found == players_.end() ? Player{{.name = "nobody"}} : found->second;
    if (type_.onSaved) Logging("onSaved", player, [&] { type_.onSaved(context_, player.avatar, message.tag); });
}

void Simulation::PrefetchPlayers() {
    avatars_.Each([&](const Avatar& avatar, const ObjectLink& link) {
        Prefetch(link.record.get(), 1);
        if (const auto found = players_.find(avatar.player); found != players_.end()) Prefetch(&found->second.avatar);
    });
}

void Simulation::EndTick() {
    RefreshWalls();
    const std::uint64_t tick = scene_.Time().tick;
    std::erase_if(leaversByAvatar_, [&](const auto& entry) { return entry.second.leftAt + 1 < tick; });
    rewindable_.Each([&](Entity entity, Rewindable& history, const ObjectLink& link, const Transform& local) {
        const Transform at = link.isInFamily ? scene_.ObjectOf(entity).WorldTransform() : local;
        history.Remember(tick, {at.position, at.rotationDegrees});
    });
}

void Simulation::RefreshWalls() {
    const PhysicsWorld& physics = scene_.Physics();
    if (std::exchange(wallRevision_, physics.WallRevision()) == physics.WallRevision() && walls_) return;
    std::vector<Wall> walls = physics.Walls();
    // A body and its collider may each be in range, and together beyond it.
    std::erase_if(walls, [](const Wall& wall) {
        return std::max(std::abs(wall.shape.centre.x), std::abs(wall.shape.centre.y)) > kMaxCoordinate;
    });
    walls_ = std::make_shared<WalkMap>(std::move(walls), physics.Settings().contactSkin, ground_);
}

bool Simulation::ReadOwnState(Entity avatar, OwnState& own) const {
    const auto* transform = scene_.GetWorld().TryGet<const Transform>(avatar);
    if (!transform || !IsFinite(transform->position)) return false;
    own = {.x = transform->position.x, .y = transform->position.y};
    if (const Character* character = MovableCharacter(avatar)) {
        own = {0, SpeedOf(*character), character->radius, character->blockedBy, own.x, own.y};
    }
    return true;
}

bool Simulation::ReadOwnStep(Entity avatar, OwnStep& own) const {
    if (!ground_ && type_.step.Name().empty()) return false;
    const World& world = scene_.GetWorld();
    const auto* transform = world.TryGet<const Transform>(avatar);
    if (!transform || !std::isfinite(transform->height)) return false;
    const auto* state = world.TryGet<const StepState>(avatar);
    own.function = type_.step.Name();
    own.height = transform->height;
    // A script may have set a state over the limit. The next step then fails, and is logged.
    own.state = state && state->bytes.size() <= StepFunction::kMaxStateBytes ? std::string_view(state->bytes) : "";
    return true;
}

const Character* Simulation::MovableCharacter(Entity avatar) const {
    return movable_.Contains(avatar) ? &scene_.GetWorld().Get<const Character>(avatar) : nullptr;
}

float Simulation::SpeedOf(const Character& character) const {
    return scene_.Time().paused ? 0 : character.speed * scene_.Time().scale;
}

float Simulation::LagTicksOf(const Input& input) const {
    if (input.viewTick == 0) return 0;
    const double seen =
        input.viewTick + static_cast<double>(input.viewFraction % Input::kViewFractions) / Input::kViewFractions;
    const double most =
        std::clamp<double>(ToSeconds(type_.maxRewind) / ToSeconds(start_.tickPeriod), 0, Rewindable::kTicks - 2);
    return static_cast<float>(std::clamp(static_cast<double>(scene_.Time().tick) - seen, 0.0, most));
}

}  // namespace tickroom::detail
