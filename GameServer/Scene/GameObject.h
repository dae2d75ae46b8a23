#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <vector>

#include "GameServer/Ecs/World.h"
#include "GameServer/Physics/WalkMap.h"
#include "GameServer/Scene/Colliders.h"
#include "GameServer/Scene/Rigidbody.h"
#include "GameServer/Scene/Transform.h"
#include "ServerCore/Base/Clock.h"

namespace tickroom {

class Scene;
class Script;
struct Search;
template <typename T>
class Handle;

// The scene puts these empty components on an inactive object, and beside a disabled component. A system leaves such
// objects out with Without<Inactive> or Without<Disabled<T>>.
struct Inactive {};
template <typename T>
struct Disabled {};

namespace detail {

struct Attachment;
struct ObjectRecord;
struct SceneState;

// What the scene needs to do to a component whose type it does not know.
struct ComponentOps {
    const std::type_info* type;
    void (*remove)(World& world, Entity entity);
    void (*mark)(World& world, Entity entity, bool enabled);
};

template <typename T>
inline constexpr ComponentOps kComponentOps{
    &typeid(T), [](World& world, Entity entity) { world.Remove<T, Disabled<T>>(entity); },
    [](World& world, Entity entity, bool enabled) {
        enabled ? void(world.Remove<Disabled<T>>(entity)) : world.Add(entity, Disabled<T>{});
    }};

template <typename T>
concept IsScript = std::derived_from<T, Script>;

template <typename T>
concept IsPhysical = std::same_as<T, Transform> || std::same_as<T, Rigidbody> || std::same_as<T, BoxCollider> ||
    std::same_as<T, CircleCollider> || std::same_as<T, PolygonCollider>;

// These throw Error for what physics would refuse.
void RequireValid(const Rigidbody& rigidbody);
void RequireValid(const BoxCollider& collider);
void RequireValid(const CircleCollider& collider);
void RequireValid(const PolygonCollider& collider);

}  // namespace detail

// A checked handle to an object of a scene. Copy it freely, but do not keep it longer than the scene. Once the object
// has been destroyed, the handle is false, and every function that needs the object throws Error. Id, Destroy, Get and
// Remove do not throw then.
class GameObject {
public:
    GameObject() = default;

    bool IsValid() const;
    explicit operator bool() const { return IsValid(); }
    bool operator==(const GameObject&) const = default;

    // Keep this id, and not the handle, in saved state. Scene::ObjectOf turns it back into a handle.
    Entity Id() const { return entity_; }
    Scene& GetScene() const;

    const std::string& Name() const;
    void SetName(std::string name) const;
    const std::string& Tag() const;
    void SetTag(std::string tag) const;

    // Adds a component, or a registered script made from the arguments, and runs its first hooks. Throws Error if the
    // object already has one of that type.
    template <typename T>
    Handle<T> Add(T component = {}) const;
    template <typename T, typename... Arguments>
    Handle<T> AddScript(Arguments&&... arguments) const;

    // Returns a handle to a component or a script, which is false if the object has none. Ask for a const T where you
    // only read, so that no system sees the component as changed.
    template <typename T>
    Handle<T> Get() const {
        return Handle<T>(*this);
    }

    // Removes a component or a script at once, after its disable and destroy hooks. Returns false if the object has
    // none.
    template <typename T>
    bool Remove() const;

    // Destroys the object and its children once the current phase of the tick has ended. Until then its scripts get
    // only the exits of their contacts, OnDisable and OnDestroy.
    void Destroy() const;
    // Lets a root object outlive Scene::Load. Throws Error for an object that has a parent.
    void KeepOnLoad() const;

    // An object is active if it and all its ancestors are set active. IsActiveSelf gives only the object's own setting.
    void SetActive(bool active) const;
    bool IsActive() const;
    bool IsActiveSelf() const;

    // The object stays where it is in the world. Pass an empty GameObject to make it a root. A cycle throws Error.
    void SetParent(GameObject parent) const;
    GameObject Parent() const;
    std::vector<GameObject> Children() const;

    // These use the world's coordinates, whereas the Transform component is relative to the parent.
    Transform WorldTransform() const;
    Vec2 Position() const { return WorldTransform().position; }
    void SetPosition(Vec2 position) const;

    // Moves the object as far as its own solid collider gets, sliding along what is in the way. Throws Error unless it
    // has an active collider that is not a trigger.
    Slide MoveAndSlide(Vec2 displacement) const;

    // Calls a function from SceneRegistry::AddFunction after a delay in scene time. A repeating call runs at most once
    // a tick, until it is cancelled or throws. A call ends with its object, and that of a member function with its
    // script.
    void Invoke(std::string_view function, Duration delay) const { InvokeFor(nullptr, function, delay, {}); }
    void InvokeRepeating(std::string_view function, Duration delay, Duration period) const {
        InvokeFor(nullptr, function, delay, period);
    }
    void CancelInvoke(std::string_view function) const { CancelInvokeFor(nullptr, function); }
    bool IsInvoking(std::string_view function) const;

private:
    template <typename T>
    friend class Handle;
    friend class Script;
    friend struct detail::SceneState;

    GameObject(detail::SceneState* state, Entity entity) : state_(state), entity_(entity) {}

    detail::ObjectRecord& Record() const;
    World* TryGetWorld() const;
    // Throws if the object has one of the type.
    World& WorldToAdd(const std::type_info& type) const;
    void Attach(const detail::ComponentOps& ops) const;
    void Attach(std::unique_ptr<Script> script) const;
    detail::Attachment& AttachmentOf(const std::type_info& type) const;
    bool Detach(const std::type_info& type) const;
    Script* FindScript(bool (*matches)(Script&)) const;
    void InvokeFor(Script* asker, std::string_view function, Duration delay, std::optional<Duration> period) const;
    void CancelInvokeFor(Script* asker, std::string_view function) const;
    void FindNearestFor(Script& asker, const Search& search, std::function<void(GameObject)> answer) const;
    void NoteMoved() const;
    void SetEnabled(const std::type_info& type, bool enabled) const;
    bool IsEnabled(const std::type_info& type) const;
    [[noreturn]] void ThrowMissing(const std::type_info& type) const;

    detail::SceneState* state_ = nullptr;
    Entity entity_;
};

// A checked handle to a component or a script. It looks its target up at each use, so unlike a reference it survives
// the adding of other components and objects. Using a handle that is false throws Error.
template <typename T>
class Handle {
public:
    Handle() = default;
    explicit Handle(GameObject object) : object_(object) {}

    explicit operator bool() const { return Find<const T>() != nullptr; }
    T* operator->() const { return &**this; }
    T& operator*() const {
        if (T* found = Find<T>()) return *found;
        object_.ThrowMissing(typeid(T));
    }

    GameObject Object() const { return object_; }
    void SetEnabled(bool enabled) const { object_.SetEnabled(ActualType(), enabled); }
    bool IsEnabled() const { return object_.IsEnabled(ActualType()); }

private:
    friend class GameObject;

    template <typename Wanted>
    Wanted* Find() const {
        if constexpr (detail::IsScript<std::remove_const_t<T>>) {
            return static_cast<T*>(
                object_.FindScript([](Script& script) { return dynamic_cast<T*>(&script) != nullptr; }));
        } else {
            World* world = object_.TryGetWorld();
            Wanted* found = world ? world->TryGet<Wanted>(object_.Id()) : nullptr;
            if (detail::IsPhysical<Wanted> && found) object_.NoteMoved();
            return found;
        }
    }

    // A script may be asked for by a base class.
    const std::type_info& ActualType() const {
        const T* found = Find<const T>();
        if (!found) object_.ThrowMissing(typeid(T));
        return typeid(*found);
    }

    GameObject object_;
};

template <typename T>
Handle<T> GameObject::Add(T component) const {
    static_assert(!detail::IsScript<T>, "A script is added with AddScript");
    if constexpr (requires { detail::RequireValid(component); }) detail::RequireValid(component);
    WorldToAdd(typeid(T)).Add(entity_, std::move(component));
    Attach(detail::kComponentOps<T>);
    return Get<T>();
}

template <typename T, typename... Arguments>
Handle<T> GameObject::AddScript(Arguments&&... arguments) const {
    Attach(std::make_unique<T>(std::forward<Arguments>(arguments)...));
    return Get<T>();
}

template <typename T>
bool GameObject::Remove() const {
    static_assert(!std::same_as<T, Transform>, "Every object keeps its Transform");
    return Get<T>() && Detach(Get<T>().ActualType());
}

}  // namespace tickroom
