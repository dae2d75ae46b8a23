#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>

#include "GameServer/Ecs/SaveReader.h"
#include "GameServer/Scene/Collision.h"
#include "GameServer/Scene/SceneTime.h"

namespace tickroom {

namespace detail {
class Attachments;
}

// What Script::FindNearest looks for, from where the script's object stands.
struct Search {
    // The search finds a solid collider that reaches within this range, and whose layer has its bit in the mask.
    float range = 0;
    std::uint32_t mask = ~std::uint32_t{0};
    // The search misses a collider whose centre lies behind another on one of these layers.
    std::uint32_t hiddenBy = 0;
};

// The base class of an object's behaviour. Derive from it, register the class with SceneRegistry::AddScript, and
// override the hooks that you need. The constructor runs before the script has an object, so use Awake for that. Hooks
// run on the room's thread. A hook that throws is logged, and the script is disabled.
class Script {
public:
    Script() = default;
    virtual ~Script() = default;
    Script(const Script&) = delete;
    Script& operator=(const Script&) = delete;

    // Runs each time that the script becomes enabled on an active object. Unlike in Unity, the first call comes before
    // Awake.
    virtual void OnEnable() {}
    // Once, right after the first OnEnable.
    virtual void Awake() {}
    // Once, before its first update.
    virtual void Start() {}
    // After the Starts of a scene's first tick.
    virtual void OnSceneStart() {}

    // FixedUpdate runs in each fixed step, before physics. Update runs once a tick, and LateUpdate after the tick's
    // systems.
    virtual void FixedUpdate() {}
    virtual void Update() {}
    virtual void LateUpdate() {}

    virtual void OnDisable() {}
    // Runs only if Awake has run.
    virtual void OnDestroy() {}

    // Each Enter is followed by exactly one Exit, also when either side is disabled or destroyed.
    virtual void OnCollisionEnter(const Collision& /*collision*/) {}
    virtual void OnCollisionStay(const Collision& /*collision*/) {}
    virtual void OnCollisionExit(const Collision& /*collision*/) {}
    virtual void OnTriggerEnter(const Collision& /*collision*/) {}
    virtual void OnTriggerStay(const Collision& /*collision*/) {}
    virtual void OnTriggerExit(const Collision& /*collision*/) {}

    // Runs when the object's Animator begins a frame that has an event.
    virtual void OnAnimationEvent(std::string_view /*name*/) {}

    // Save writes the script's state for checkpoints and for the scene's hash. Load reads it back, in the same order,
    // into a new script. A member that Save leaves out has its default value after a restore.
    virtual void Save(SaveWriter& /*out*/) const {}
    virtual void Load(SaveReader& /*in*/) {}

    GameObject Object() const { return object_; }
    Scene& GetScene() const;
    const SceneTime& Time() const;

    template <typename T>
    Handle<T> Get() const {
        return object_.Get<T>();
    }

    // See GameObject::Invoke.
    void Invoke(std::string_view function, Duration delay) { object_.InvokeFor(this, function, delay, {}); }
    void InvokeRepeating(std::string_view function, Duration delay, Duration period) {
        object_.InvokeFor(this, function, delay, period);
    }
    void CancelInvoke(std::string_view function) { object_.CancelInvokeFor(this, function); }

    // Calls the function with the nearest object that the search finds, or with none. The searches of Update and of
    // invokes are made together, on the room's workers, and answered after the invokes. Any other is answered at once.
    // The function is not called if this script has been disabled or destroyed by then.
    void FindNearest(const Search& search, std::function<void(GameObject)> answer) {
        object_.FindNearestFor(*this, search, std::move(answer));
    }

private:
    friend class detail::Attachments;

    GameObject object_;
};

}  // namespace tickroom
