#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeindex>
#include <typeinfo>
#include <unordered_map>
#include <utility>

#include "GameServer/Ecs/TypeRegistry.h"
#include "GameServer/Scene/AnimatorController.h"
#include "GameServer/Scene/Script.h"

namespace tickroom {

// Gives a plain component the hooks that a script has in OnEnable, OnDisable and OnDestroy. Pass it to
// SceneRegistry::AddHooks. A hook that throws is logged, and the component is disabled.
template <typename T>
struct ComponentHooks {
    std::function<void(Handle<T>)> onEnable;
    std::function<void(Handle<T>)> onDisable;
    std::function<void(Handle<T>)> onDestroy;
};

namespace detail {

using ObjectFunction = std::function<void(GameObject)>;

struct UntypedHooks {
    ObjectFunction onEnable;
    ObjectFunction onDisable;
    ObjectFunction onDestroy;
};

// Which of the frequent hooks a script overrides. The scene does not visit it for the others.
struct ScriptType {
    std::string name;
    std::uint32_t version;
    std::array<bool, 3> hasPhase;  // FixedUpdate, Update, LateUpdate.
    bool hasContactHook;
};

// One that cannot be named from here is private, and so is the class's own.
#define TICKROOM_OVERRIDES(hook)                                            \
    !requires {                                                             \
        requires std::same_as<decltype(&T::hook), decltype(&Script::hook)>; \
    }
template <typename T>
ScriptType DescribeScript(std::string name, std::uint32_t version) {
    return {std::move(name),
            version,
            {TICKROOM_OVERRIDES(FixedUpdate), TICKROOM_OVERRIDES(Update), TICKROOM_OVERRIDES(LateUpdate)},
            TICKROOM_OVERRIDES(OnCollisionEnter) || TICKROOM_OVERRIDES(OnCollisionStay) ||
                TICKROOM_OVERRIDES(OnCollisionExit) || TICKROOM_OVERRIDES(OnTriggerEnter) ||
                TICKROOM_OVERRIDES(OnTriggerStay) || TICKROOM_OVERRIDES(OnTriggerExit)};
}
#undef TICKROOM_OVERRIDES

struct Invokable {
    std::string name;
    // The script is null unless this is a member function.
    std::function<void(GameObject, Script*)> call;
    // For a member function: whether a script is of its class.
    bool (*isOwner)(Script&) = nullptr;
};

}  // namespace detail

// Holds a game's components, scripts, functions, prefabs, scenes and animators by name, so that a scene's state holds
// names and never closures. GameDefinition::Scenes gives a game's registry. Fill it once; any number of scenes and
// threads may then share it. A name that is registered twice, or is unknown, throws Error.
class SceneRegistry {
public:
    SceneRegistry();
    SceneRegistry(const SceneRegistry&) = delete;
    SceneRegistry& operator=(const SceneRegistry&) = delete;

    // These make the type part of saves and hashes. They take the same arguments as TypeRegistry's functions: usually a
    // name, and pointers to the members to save.
    template <typename T, typename... Arguments>
    void AddComponent(const std::string& name, Arguments... arguments) {
        types_.AddComponent<T>(name, std::move(arguments)...);
        components_.emplace(name, &detail::kComponentOps<T>);
        componentNames_.emplace(&detail::kComponentOps<T>, name);
    }
    template <typename T, typename... Arguments>
    void AddSingleton(const std::string& name, Arguments... arguments) {
        types_.AddSingleton<T>(name, std::move(arguments)...);
    }
    const TypeRegistry& Types() const { return types_; }

    // Registers a script, which GameObject::AddScript requires. Raise the version when the script's Save changes. Its
    // Load learns from SaveReader::Version which version it is given.
    template <detail::IsScript T>
    void AddScript(std::string name, std::uint32_t version = 1) {
        static_assert(std::is_default_constructible_v<T>, "A script is made without arguments before it is loaded");
        AddScript(detail::DescribeScript<T>(std::move(name), version), typeid(T),
                  []() -> std::unique_ptr<Script> { return std::make_unique<T>(); });
    }
    std::unique_ptr<Script> MakeScript(std::string_view name) const;

    // Registers a function for Invoke. A pending call of a member function is cancelled when its script is removed. Any
    // other is cancelled when its object is destroyed.
    void AddFunction(const std::string& name, detail::ObjectFunction function) {
        Add({name, [call = std::move(function)](GameObject object, Script*) { call(object); }});
    }
    template <detail::IsScript T>
    void AddFunction(const std::string& name, void (T::*member)()) {
        Add({name, [member](GameObject, Script* script) { (static_cast<T*>(script)->*member)(); },
             [](Script& script) { return dynamic_cast<T*>(&script) != nullptr; }});
    }

    template <typename T>
    void AddHooks(ComponentHooks<T> hooks) {
        const auto untyped = [](std::function<void(Handle<T>)> hook) -> detail::ObjectFunction {
            if (!hook) return nullptr;
            return [hook](GameObject object) { hook(object.Get<T>()); };
        };
        AddHooks(typeid(T), {untyped(hooks.onEnable), untyped(hooks.onDisable), untyped(hooks.onDestroy)});
    }

    // Registers a function that assembles an object, for Scene::Instantiate and PlaceMap. It takes the new GameObject.
    // No hook of the object runs until the function has returned.
    void AddPrefab(std::string name, detail::ObjectFunction assemble);
    bool HasPrefab(std::string_view name) const { return prefabs_.contains(name); }

    // Registers a function that fills a scene, for Scene::Load.
    void AddScene(std::string name, std::function<void(Scene&)> fill);

    // Returns a new controller, to which you add states and transitions.
    AnimatorController& AddAnimator(const std::string& name);
    const AnimatorController& GetAnimator(std::string_view name) const;

    // For the scene's own use.
    const detail::ScriptType& TypeOf(const Script& script) const;
    const std::string& NameOf(const detail::ComponentOps& component) const;
    const detail::ComponentOps& GetComponent(std::string_view name) const;
    const detail::Invokable& GetFunction(std::string_view name) const;
    const detail::UntypedHooks* FindHooks(const std::type_info& type) const;
    const detail::ObjectFunction& GetPrefab(std::string_view name) const;
    const std::function<void(Scene&)>& GetScene(std::string_view name) const;

private:
    template <typename Value>
    using ByName = std::map<std::string, Value, std::less<>>;
    using ScriptMaker = std::unique_ptr<Script> (*)();

    void AddScript(detail::ScriptType described, const std::type_info& type, ScriptMaker make);
    void AddHooks(const std::type_info& type, detail::UntypedHooks hooks);
    void Add(const detail::Invokable& function);

    TypeRegistry types_;
    ByName<const detail::ComponentOps*> components_;
    std::map<const detail::ComponentOps*, std::string> componentNames_;
    ByName<ScriptMaker> scripts_;
    // Hashed, since MinGW orders the types of an unnamed namespace inconsistently.
    std::unordered_map<std::type_index, detail::ScriptType> scriptTypes_;
    std::unordered_map<std::type_index, detail::UntypedHooks> hooks_;
    ByName<detail::Invokable> functions_;
    ByName<detail::ObjectFunction> prefabs_;
    ByName<std::function<void(Scene&)>> scenes_;
    ByName<AnimatorController> animators_;
};

}  // namespace tickroom
