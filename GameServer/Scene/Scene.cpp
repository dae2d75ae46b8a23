#include "GameServer/Scene/Scene.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Scene/Detail/SceneFormat.h"
#include "GameServer/Scene/Detail/SceneState.h"

namespace tickroom {
namespace {

using detail::ObjectRecord;
using detail::SceneState;
using detail::TickPhase;
using Phase = detail::Attachments::Phase;

SceneOptions Completed(SceneOptions options) {
    RequireBetween(static_cast<float>(ToSeconds(options.fixedStep)), 1e-4F, 10, "the fixed step's seconds");
    RequireBetween(static_cast<float>(options.maxFixedSteps), 1, 10'000, "the most fixed steps in a tick");
    if (!options.registry) options.registry = std::make_shared<SceneRegistry>();
    return options;
}

void RunPhase(SceneState& state, Phase phase) {
    state.attachments.StartNewScripts();
    state.attachments.RunPhase(phase);
    state.objects.DestroyDoomed();
}

void RunSystems(SceneState& state, Schedule& schedule, TickPhase phase) {
    state.profiler.Enter(phase);
    state.Logging("the schedule", [&] { schedule.Run(); });
    state.profiler.AddSystems(schedule);
    state.physics.NoteSystemsRan();
    state.objects.DestroyDoomed();
}

void LoadIfAsked(SceneState& state) {
    if (state.nameToLoad.empty()) return;
    state.loadedName = std::exchange(state.nameToLoad, {});
    for (ObjectRecord* root : state.objects.Where([](const ObjectRecord& it) { return !it.parent && !it.kept; })) {
        state.objects.Doom(*root);
    }
    state.objects.DestroyDoomed();
    state.started = false;
    state.Logging(fmt::format("loading '{}'", state.loadedName),
                  [&] { state.registry.GetScene(state.loadedName)(state.scene); });
}

void RunFixedSteps(SceneState& state, Duration delta) {
    const Duration step = state.options.fixedStep;
    state.owedToFixedSteps += delta;
    const auto steps = std::min<std::int64_t>(state.owedToFixedSteps / step, state.options.maxFixedSteps);
    state.owedToFixedSteps %= step;

    const float tickSeconds = std::exchange(state.time.deltaSeconds, state.time.fixedDeltaSeconds);
    for (std::int64_t count = 0; count < steps; ++count) {
        state.profiler.Enter(TickPhase::FixedUpdate);
        RunPhase(state, Phase::FixedUpdate);
        RunSystems(state, state.fixedSystems, TickPhase::FixedSystems);
        if (state.navigator) {
            state.profiler.Enter(TickPhase::Agents);
            state.navigator->MoveAgents(state.time.fixedDeltaSeconds);
        }
        state.profiler.Enter(TickPhase::Physics);
        state.physics.Step(state.time.fixedDeltaSeconds);
        state.objects.DestroyDoomed();
    }
    state.time.deltaSeconds = tickSeconds;
}

void ClearInputEdges(SceneState& state) {
    state.inputs.Each([&](Entity entity, const PlayerInput& input) {
        if ((input.pressed | input.released) == 0) return;
        PlayerInput& writable = state.world.Get<PlayerInput>(entity);
        writable.pressed = writable.released = 0;
    });
}

void RunTick(SceneState& state, Duration elapsed) {
    SceneTime& time = state.time;
    const Duration delta = time.paused ? Duration::zero() : std::chrono::round<Duration>(elapsed * double{time.scale});
    state.profiler.Enter(TickPhase::Start);
    state.objects.DestroyDoomed();
    if (state.navigator) state.navigator->BeginTick();
    LoadIfAsked(state);
    ++time.tick;
    time.elapsed += delta;
    time.deltaSeconds = static_cast<float>(ToSeconds(delta));

    if (!std::exchange(state.started, true)) RunPhase(state, Phase::SceneStart);
    RunFixedSteps(state, delta);
    state.searcher.Gather();
    state.Logging("the updates", [&] {
        state.profiler.Enter(TickPhase::Update);
        RunPhase(state, Phase::Update);
        state.profiler.Enter(TickPhase::Invokes);
        if (delta > Duration::zero()) state.invoker.RunDue();
    });
    state.profiler.Enter(TickPhase::Searches);
    state.searcher.AnswerAll();
    state.profiler.Enter(TickPhase::Animators);
    state.animators.Advance(delta);
    RunSystems(state, state.systems, TickPhase::Systems);
    state.profiler.Enter(TickPhase::LateUpdate);
    RunPhase(state, Phase::LateUpdate);
    ClearInputEdges(state);
    state.objects.Bury();
}

detail::Navigator& NavigatorOf(SceneState& state) {
    if (state.navigator) return *state.navigator;
    throw Error("this scene has no navigation mesh; give its room type one from BakeMap or BakeLevel");
}

QueryFilter ToQueryFilter(SceneState& state, const SceneFilter& filter) {
    const ObjectRecord* ignored = filter.ignored ? state.objects.Find(filter.ignored.Id()) : nullptr;
    return {filter.mask, filter.includeTriggers,
            !ignored        ? BodyId{}
            : ignored->host ? ignored->host->body
                            : ignored->body};
}

SceneHit ToSceneHit(SceneState& state, const Hit& hit) {
    return {hit, state.HandleOf(Entity::FromBits(hit.userData))};
}

std::optional<SceneHit> ToSceneHit(SceneState& state, const std::optional<Hit>& hit) {
    return hit ? std::optional(ToSceneHit(state, *hit)) : std::nullopt;
}

}  // namespace

SceneState::SceneState(Scene& owner, Logger& logger, SceneOptions given)
    : scene(owner),
      log(logger),
      options(Completed(std::move(given))),
      world({options.registry, &registry.Types()}),
      time(world.AddSingleton(SceneTime{.fixedDeltaSeconds = static_cast<float>(ToSeconds(options.fixedStep))})) {
    world.AddSingleton(Random{options.seed});
    if (options.navMesh) navigator = std::make_unique<Navigator>(*this, options.navMesh);
}

Scene::Scene(Logger& log, SceneOptions options)
    : state_(std::make_unique<SceneState>(*this, log, std::move(options))) {}

Scene::~Scene() = default;

GameObject Scene::Create(std::string name, Vec2 position) {
    return state_->HandleOf(state_->objects.Create(std::move(name), {position}, false));
}

GameObject Scene::Create(std::string name, const Transform& transform,
                         const std::function<void(GameObject)>& assemble) {
    ObjectRecord& record = state_->objects.Create(std::move(name), transform, true);
    try {
        state_->attachments.Nest([&] { assemble(state_->HandleOf(record)); });
    } catch (...) {
        state_->objects.Doom(record);
        throw;
    }
    record.assembling = false;
    state_->objects.RefreshActive(record);
    return state_->HandleOf(record);
}

GameObject Scene::Instantiate(std::string_view prefab, Vec2 position, float rotationDegrees) {
    return Create(std::string(prefab), {.position = position, .rotationDegrees = rotationDegrees},
                  Registry().GetPrefab(prefab));
}

GameObject Scene::Find(std::string_view name) const {
    const auto found = state_->objects.Where([&](const ObjectRecord& record) { return record.name == name; });
    return found.empty() ? GameObject() : state_->HandleOf(*found.front());
}

GameObject Scene::FindWithTag(std::string_view tag) const {
    const std::vector<GameObject> found = FindAllWithTag(tag);
    return found.empty() ? GameObject() : found.front();
}

std::vector<GameObject> Scene::FindAllWithTag(std::string_view tag) const {
    std::vector<GameObject> found;
    for (const ObjectRecord* record : state_->objects.Where([&](const ObjectRecord& it) { return it.tag == tag; })) {
        found.push_back(state_->HandleOf(*record));
    }
    return found;
}

GameObject Scene::ObjectOf(Entity entity) const {
    return state_->HandleOf(entity);
}

void Scene::Tick(Duration elapsed) {
    RequireBetween(static_cast<float>(ToSeconds(elapsed)), 0, 3600, "a tick's seconds");
    // A hook that was set off between ticks is no better a place.
    if (state_->ticking || state_->attachments.IsInHook()) throw Error("a scene cannot be ticked from its own code");
    state_->ticking = true;
    state_->Logging("the tick", [&] { RunTick(*state_, elapsed); });
    state_->ticking = false;
}

void Scene::Load(std::string_view scene) {
    Registry().GetScene(scene);
    state_->nameToLoad = scene;
}

const std::string& Scene::LoadedName() const {
    return state_->loadedName;
}

const SceneTime& Scene::Time() const {
    return state_->time;
}

void Scene::SetTimeScale(float scale) {
    RequireBetween(scale, 0, 100, "the time scale");
    state_->time.scale = scale;
}

void Scene::SetPaused(bool paused) {
    state_->time.paused = paused;
}

Random& Scene::GetRandom() {
    return state_->world.GetSingleton<Random>();
}

std::optional<SceneHit> Scene::Raycast(Vec2 origin, Vec2 direction, float maxDistance, const SceneFilter& filter) {
    const PhysicsWorld& physics = Physics();
    return ToSceneHit(*state_, physics.Raycast(origin, direction, maxDistance, ToQueryFilter(*state_, filter)));
}

std::optional<SceneHit> Scene::ShapeCast(const Shape& shape, Vec2 displacement, const SceneFilter& filter) {
    const PhysicsWorld& physics = Physics();
    return ToSceneHit(*state_, physics.ShapeCast(shape, displacement, ToQueryFilter(*state_, filter)));
}

std::vector<SceneHit> Scene::Overlap(const Shape& shape, const SceneFilter& filter) {
    const PhysicsWorld& physics = Physics();
    std::vector<SceneHit> hits;
    for (const Hit& hit : physics.Overlap(shape, ToQueryFilter(*state_, filter)))
        hits.push_back(ToSceneHit(*state_, hit));
    return hits;
}

const PhysicsWorld& Scene::Physics() {
    return state_->physics.Current();
}

void Scene::SetGravity(Vec2 gravity) {
    PhysicsWorld& physics = state_->physics.Current();
    PhysicsSettings settings = physics.Settings();
    settings.gravity = gravity;
    physics.SetSettings(settings);
}

bool Scene::HasNavMesh() const {
    return state_->navigator != nullptr;
}

NavPath Scene::FindPath(const Spot& from, const Spot& to) {
    return NavigatorOf(*state_).FindPath(from, to);
}

std::optional<Spot> Scene::NearestWalkable(const Spot& spot, float maxDistance) {
    RequireBetween(maxDistance, 0, kMaxCoordinate, "a distance");
    const std::optional<detail::NavPlace> place = NavigatorOf(*state_).Current().Locate(spot, maxDistance);
    return place ? std::optional(place->spot) : std::nullopt;
}

std::optional<WalkHit> Scene::WalkRay(const Spot& from, Vec2 to) {
    RequireValid(to, "the end of a walk");
    detail::NavQuery& query = NavigatorOf(*state_).Current();
    const std::optional<detail::NavPlace> start = query.Locate(from, query.Mesh().Settings().agentRadius);
    return start ? query.Raycast({start->polygon, query.Inside(*start, 1.0F / 256)}, to) : WalkHit{.spot = from};
}

World& Scene::GetWorld() {
    return state_->world;
}

Schedule& Scene::Systems() {
    return state_->systems;
}

Schedule& Scene::FixedSystems() {
    return state_->fixedSystems;
}

const SceneRegistry& Scene::Registry() const {
    return state_->registry;
}

std::vector<std::byte> Scene::Save() const {
    if (state_->ticking || state_->attachments.IsInHook()) throw Error("a scene cannot be saved from its own code");
    return detail::SaveScene(*state_);
}

void Scene::Restore(ConstBytes save) {
    detail::RestoreScene(*state_, save);
}

std::uint64_t Scene::Hash() const {
    return detail::HashScene(*state_);
}

}  // namespace tickroom
