#include "GameServer/Scene/SceneRegistry.h"

#include <fmt/format.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <typeinfo>
#include <utility>

#include "GameServer/Physics/StepFunction.h"
#include "GameServer/Physics/WalkMap.h"
#include "GameServer/Scene/Animator.h"
#include "GameServer/Scene/Detail/Navigator.h"
#include "GameServer/Scene/MapPlacement.h"
#include "GameServer/Scene/NavAgent.h"
#include "GameServer/Scene/PlayerInput.h"
#include "GameServer/Scene/Random.h"
#include "ServerCore/Base/Error.h"

namespace tickroom {
namespace {

template <typename Map, typename Value>
auto& Insert(Map& map, std::string name, Value value, const char* kind) {
    if (name.empty() || map.contains(name)) {
        throw Error(fmt::format("each {} needs a name of its own, and '{}' is none", kind, name));
    }
    return map.emplace(std::move(name), std::move(value)).first->second;
}

template <typename Map>
const auto& Look(const Map& map, std::string_view name, const char* kind) {
    const auto found = map.find(name);
    if (found == map.end()) throw Error(fmt::format("no {} is registered as '{}'", kind, name));
    return found->second;
}

}  // namespace

SceneRegistry::SceneRegistry() {
    AddComponent<Inactive>("tickroom.Inactive");
    AddComponent<Transform>("tickroom.Transform", &Transform::position, &Transform::height, &Transform::rotationDegrees,
                            &Transform::scale);
    AddComponent<BoxCollider>("tickroom.BoxCollider", &BoxCollider::size, &BoxCollider::offset, &BoxCollider::isTrigger,
                              &BoxCollider::layer, &BoxCollider::mask);
    AddComponent<CircleCollider>("tickroom.CircleCollider", &CircleCollider::radius, &CircleCollider::offset,
                                 &CircleCollider::isTrigger, &CircleCollider::layer, &CircleCollider::mask);
    AddComponent<PolygonCollider>("tickroom.PolygonCollider", &PolygonCollider::points, &PolygonCollider::isClosed,
                                  &PolygonCollider::isTrigger, &PolygonCollider::layer, &PolygonCollider::mask);
    AddComponent<Rigidbody>("tickroom.Rigidbody", &Rigidbody::isKinematic, &Rigidbody::velocity, &Rigidbody::mass,
                            &Rigidbody::drag, &Rigidbody::restitution, &Rigidbody::gravityScale, &Rigidbody::continuous,
                            &Rigidbody::grounded, &Rigidbody::force);
    AddComponent<PlayerInput>("tickroom.PlayerInput", &PlayerInput::move, &PlayerInput::aimDegrees, &PlayerInput::held,
                              &PlayerInput::pressed, &PlayerInput::released, &PlayerInput::lagTicks);
    AddComponent<Character>("tickroom.Character", &Character::speed, &Character::radius, &Character::blockedBy);
    AddComponent<StepState>("tickroom.StepState", &StepState::bytes);
    AddComponent<NavAgent>("tickroom.NavAgent", &NavAgent::speed, &NavAgent::radius, &NavAgent::stopDistance,
                           &NavAgent::target, &NavAgent::route);
    AddComponent<MapRoute>("tickroom.MapRoute", &MapRoute::points);
    AddComponent<Animator>(
        "tickroom.Animator", 1U,
        [](const Animator& animator, SaveWriter& out) {
            out.Write(animator.controller_->Name());
            animator.Save(out);
        },
        [this](SaveReader& in) {
            Animator animator(GetAnimator(in.Read<std::string>()));
            animator.Load(in);
            return animator;
        });
    AddComponent<MapSource>("tickroom.MapSource", 1U, detail::SaveMapSource, detail::LoadMapSource);
    AddSingleton<Random>("tickroom.Random", &Random::state);
    using detail::NavigationState;
    AddSingleton<NavigationState>("tickroom.Navigation", &NavigationState::meshFingerprint,
                                  &NavigationState::scriptNodes, &NavigationState::agentNodes,
                                  &NavigationState::closedDoorways);
    AddSingleton<SceneTime>("tickroom.SceneTime", &SceneTime::tick, &SceneTime::elapsed, &SceneTime::scale,
                            &SceneTime::paused);
}

void SceneRegistry::AddScript(detail::ScriptType described, const std::type_info& type, ScriptMaker make) {
    if (scriptTypes_.contains(type)) throw Error(fmt::format("the script {} is already registered", TypeName(type)));
    Insert(scripts_, described.name, make, "script");
    scriptTypes_.emplace(type, std::move(described));
}

std::unique_ptr<Script> SceneRegistry::MakeScript(std::string_view name) const {
    return Look(scripts_, name, "script")();
}

const detail::ScriptType& SceneRegistry::TypeOf(const Script& script) const {
    const auto found = scriptTypes_.find(typeid(script));
    if (found != scriptTypes_.end()) return found->second;
    throw Error(
        fmt::format("the script {} needs a name: call AddScript on the SceneRegistry", TypeName(typeid(script))));
}

const std::string& SceneRegistry::NameOf(const detail::ComponentOps& component) const {
    const auto found = componentNames_.find(&component);
    if (found != componentNames_.end()) return found->second;
    throw Error(fmt::format("the component {} needs a name: call AddComponent on the SceneRegistry",
                            TypeName(*component.type)));
}

const detail::ComponentOps& SceneRegistry::GetComponent(std::string_view name) const {
    return *Look(components_, name, "component");
}

void SceneRegistry::Add(const detail::Invokable& function) {
    Insert(functions_, function.name, function, "function");
}

const detail::Invokable& SceneRegistry::GetFunction(std::string_view name) const {
    return Look(functions_, name, "function");
}

void SceneRegistry::AddHooks(const std::type_info& type, detail::UntypedHooks hooks) {
    if (!hooks_.emplace(type, std::move(hooks)).second)
        throw Error(fmt::format("{} already has hooks", TypeName(type)));
}

const detail::UntypedHooks* SceneRegistry::FindHooks(const std::type_info& type) const {
    const auto found = hooks_.find(type);
    return found == hooks_.end() ? nullptr : &found->second;
}

void SceneRegistry::AddPrefab(std::string name, detail::ObjectFunction assemble) {
    Insert(prefabs_, std::move(name), std::move(assemble), "prefab");
}

const detail::ObjectFunction& SceneRegistry::GetPrefab(std::string_view name) const {
    return Look(prefabs_, name, "prefab");
}

void SceneRegistry::AddScene(std::string name, std::function<void(Scene&)> fill) {
    Insert(scenes_, std::move(name), std::move(fill), "scene");
}

const std::function<void(Scene&)>& SceneRegistry::GetScene(std::string_view name) const {
    return Look(scenes_, name, "scene");
}

AnimatorController& SceneRegistry::AddAnimator(const std::string& name) {
    return Insert(animators_, name, AnimatorController(name), "animator");
}

const AnimatorController& SceneRegistry::GetAnimator(std::string_view name) const {
    return Look(animators_, name, "animator");
}

}  // namespace tickroom
