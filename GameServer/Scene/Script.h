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

// What a script looks for, from where its object stands.
struct Search {
    // It finds a solid collider in one of these layers that reaches within the range.
    float range = 0;
    std::uint32_t mask = ~std::uint32_t{0};
    // It misses one whose centre lies behind a collider in these layers.
    std::uint32_t hiddenBy = 0;
};

// Behaviour on a game object. Derive from it, register the class, and override the hooks that you need. Its constructor
// runs before it has an object. A hook that throws is logged, and the script is disabled.
class Script {
public:
    Script() = default;
    virtual ~Script() = default;
    Script(const Script&) = delete;
    Script& operator=(const Script&) = delete;

    // Each time that it becomes enabled on an active object. Unlike in Unity, the first comes before Awake.
    virtual void OnEnable() {}
    // Once, right after the first OnEnable.
    virtual void Awake() {}
    // Once, before its first update.
    virtual void Start() {}
    // After the Starts of a scene's first tick.
    virtual void OnSceneStart() {}

    virtual void FixedUpdate() {}
    virtual void Update() {}
    virtual void LateUpdate() {}

    virtual void OnDisable() {}
    // Only if it has had Awake.
    virtual void OnDestroy() {}

    // Each Enter is followed by exactly one Exit, also when either side is disabled or destroyed.
    virtual void OnCollisionEnter(const Collision& /*collision*/) {}
    virtual void OnCollisionStay(const Collision& /*collision*/) {}
    virtual void OnCollisionExit(const Collision& /*collision*/) {}
    virtual void OnTriggerEnter(const Collision& /*collision*/) {}
    virtual void OnTriggerStay(const Collision& /*collision*/) {}
    virtual void OnTriggerExit(const Collision& /*collision*/) {}

    virtual void OnAnimationEvent(std::string_view /*name*/) {}

    // The script's state, which is part of the scene's hash. Load reads what Save wrote into a new script.
    virtual void Save(SaveWriter& /*out*/) const {}
    virtual void Load(SaveReader& /*in*/) {}

    GameObject Object() const { return object_; }
    Scene& GetScene() const;
    const SceneTime& Time() const;

    template <typename T>
    Handle<T> Get() const {
        return object_.Get<T>();
    }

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
