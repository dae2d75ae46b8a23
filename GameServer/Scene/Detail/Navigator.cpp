#include "GameServer/Scene/Detail/Navigator.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "GameServer/Scene/Detail/SceneState.h"

namespace tickroom::detail {
namespace {

// What a search costs beyond its nodes, so that very many short ones are spread over ticks too.
constexpr std::uint64_t kNodesToBeginASearch = 8;

// A script may have put anything into a component.
float WithinRange(float value) {
    return value > 0 ? std::min(value, kMaxCoordinate) : 0;
}

bool IsInRange(const Spot& spot) {
    return std::abs(spot.position.x) <= kMaxCoordinate && std::abs(spot.position.y) <= kMaxCoordinate &&
           std::abs(spot.height) <= kMaxCoordinate;
}

}  // namespace

Navigator::Navigator(SceneState& scene, std::shared_ptr<const NavMesh> mesh)
    : scene_(scene), query_(std::move(mesh)), agentQuery_(scene.world) {}

// It is added only when it is first needed, so that a scene that was saved without one is restored to the same hash.
NavigationState& Navigator::State() {
    auto* state = scene_.world.TryGetSingleton<NavigationState>();
    return state ? *state : scene_.world.AddSingleton(NavigationState{.meshFingerprint = query_.Mesh().Fingerprint()});
}

NavQuery& Navigator::Current() {
    const NavMesh& mesh = query_.Mesh();
    if (mesh.Doorways().empty()) return query_;
    const std::uint64_t revision = scene_.physics.Current().WallRevision();
    if (wallRevision_ == revision) return query_;
    wallRevision_ = revision;
    closedDoorways_.clear();
    for (std::uint32_t index = 0; index < mesh.Doorways().size(); ++index) {
        const Shape middle = Shape::Circle(mesh.Doorways()[index].centre, mesh.Settings().agentRadius / 8);
        if (scene_.physics.HasWallIn(middle, mesh.Settings().blockedBy)) closedDoorways_.push_back(index);
    }
    query_.CloseDoorways(closedDoorways_);
    return query_;
}

void Navigator::BeginTick() {
    NavigationState& state = State();
    for (std::uint64_t* nodes : {&state.scriptNodes, &state.agentNodes})
        *nodes -= std::min<std::uint64_t>(*nodes, query_.Mesh().Settings().nodesPerTick);

    // The room has been restored by a server whose map or level is another.
    if (state.meshFingerprint == query_.Mesh().Fingerprint()) return;
    state.meshFingerprint = query_.Mesh().Fingerprint();
    Query<NavAgent>(scene_.world).Each([](NavAgent& agent) {
        agent.route = {
            .status = agent.route.status, .velocity = agent.route.velocity, .destination = agent.route.destination};
    });
}

NavPath Navigator::FindPath(const Spot& from, const Spot& to) {
    NavQuery& query = Current();
    std::uint64_t& nodes = State().scriptNodes;
    if (nodes >= query.Mesh().Settings().nodesPerTick) return {NavPath::Status::Deferred};
    nodes += kNodesToBeginASearch;
    const std::optional<NavPlace> start = query.Locate(from);
    const std::optional<NavPlace> goal = query.Locate(to);
    if (!start || !goal) return {NavPath::Status::OffMesh};

    std::vector<std::uint32_t> corridor;
    nodes += query.Search(*start, *goal, corridor);
    NavPath path{corridor.back() == goal->polygon ? NavPath::Status::Complete : NavPath::Status::Partial,
                 std::vector<Spot>(corridor.size() + 2)};
    path.corners.resize(query.FindCorners(start->spot, goal->spot, corridor, path.corners).first);
    return path;
}

std::optional<Spot> Navigator::SpotOf(Entity entity) const {
    const auto* local = scene_.world.TryGet<const Transform>(entity);
    if (!local) return std::nullopt;
    const auto* link = scene_.world.TryGet<const ObjectLink>(entity);
    const Transform at = link && link->isInFamily ? scene_.objects.WorldTransform(*link->record) : *local;
    return Spot{at.position, at.height};
}

void Navigator::GatherAgents() {
    agents_.clear();
    agentQuery_.Each(
        [&](Entity entity, NavAgent& agent, const Transform& local, const ObjectLink* link, const Rigidbody* body) {
            const Transform at = link && link->isInFamily ? scene_.objects.WorldTransform(*link->record) : local;
            const bool isPushed = body && !body->isKinematic && !scene_.world.Has<Disabled<Rigidbody>>(entity);
            if (IsInRange({at.position, at.height}))
                agents_.push_back({entity, &agent, link, {at.position, at.height}, isPushed});
        });
}

void Navigator::FollowGoal(Agent& agent) {
    NavAgent& component = *agent.component;
    AgentRoute& route = component.route;
    if (component.target) {
        const std::optional<Spot> spot = SpotOf(component.target);
        if (spot) route.destination = *spot;
        if (!spot) component.Stop();
    }
    if (route.status != AgentStatus::Idle) {
        routes_.FollowAgent(route, agent.actual);
        routes_.FollowDestination(route);
        return;
    }
    // A body that the agent was driving stops once, unless a script has given it another velocity meanwhile.
    if (agent.isPushedByPhysics && route.velocity != Vec2{}) {
        Vec2& velocity = scene_.world.Get<Rigidbody>(agent.entity).velocity;
        if (velocity == route.velocity) velocity = {};
    }
    route = {.searchedAt = route.searchedAt};
}

// Whoever searched longest ago goes first, so nobody waits for ever.
void Navigator::SearchInTurn() {
    const Duration now = scene_.time.elapsed;
    searchers_.clear();
    for (std::uint32_t index = 0; index < agents_.size(); ++index) {
        if (RouteKeeper::WantsSearch(agents_[index].component->route, now))
            searchers_.emplace_back(agents_[index].component->route.searchedAt, index);
    }
    std::ranges::make_heap(searchers_, std::greater<>());
    std::uint64_t& nodes = State().agentNodes;
    while (!searchers_.empty() && nodes < query_.Mesh().Settings().nodesPerTick) {
        std::ranges::pop_heap(searchers_, std::greater<>());
        nodes += kNodesToBeginASearch + routes_.Search(agents_[searchers_.back().second].component->route, now);
        searchers_.pop_back();
    }
}

void Navigator::MoveAgents(float seconds) {
    Current();
    GatherAgents();
    if (State().closedDoorways != closedDoorways_) {
        State().closedDoorways = closedDoorways_;
        // Also those that are disabled now.
        Query<NavAgent>(scene_.world).Each([this](NavAgent& agent) { routes_.CutAtClosedDoors(agent.route); });
    }
    for (Agent& agent : agents_) FollowGoal(agent);
    SearchInTurn();

    std::vector<Avoidance::Walker>& walkers = avoidance_.Walkers();
    walkers.clear();
    for (const Agent& agent : agents_) {
        NavAgent& it = *agent.component;
        const Vec2 step = it.route.status == AgentStatus::Idle
                              ? Vec2{}
                              : routes_.Steer(it.route, WithinRange(it.speed) * seconds, WithinRange(it.stopDistance));
        walkers.push_back({agent.actual, WithinRange(it.radius), step});
    }
    const NavMesh& mesh = query_.Mesh();
    avoidance_.Index(mesh.Level() ? mesh.Settings().agentHeight : 2 * kMaxCoordinate);
    for (std::size_t index = 0; index < agents_.size(); ++index) {
        const NavAgent& it = *agents_[index].component;
        if (it.route.status != AgentStatus::Idle)
            Move(agents_[index], avoidance_.StepOf(index, WithinRange(it.speed) * seconds), walkers[index].step,
                 seconds);
    }
}

void Navigator::Move(const Agent& agent, Vec2 step, Vec2 facing, float seconds) {
    AgentRoute& route = agent.component->route;
    routes_.Advance(route, step);
    Spot next = route.place.polygon == 0 ? agent.actual : route.place.spot;
    if (!query_.Mesh().Level()) next.height = agent.actual.height;
    route.velocity = (next.position - agent.actual.position) / seconds;

    if (agent.isPushedByPhysics) {
        // A body that has been pushed off the mesh comes back at its own speed.
        const float speed = WithinRange(agent.component->speed);
        if (Length(route.velocity) > speed) route.velocity = Normalized(route.velocity) * speed;
        scene_.world.Get<Rigidbody>(agent.entity).velocity = route.velocity;
        next.position = agent.actual.position;
    }
    if (next == agent.actual && facing == Vec2{}) return;

    const ObjectRecord* parent = agent.link && agent.link->isInFamily ? agent.link->record->parent : nullptr;
    Transform& local = scene_.world.Get<Transform>(agent.entity);
    Transform at = parent ? scene_.objects.WorldTransform(*agent.link->record) : local;
    at.position = next.position;
    at.height = next.height;
    if (facing != Vec2{}) at.rotationDegrees = DegreesOf(facing);
    local = parent ? scene_.objects.WorldTransform(*parent).ToInner(at) : at;
}

}  // namespace tickroom::detail
