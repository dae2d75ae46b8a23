#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "GameServer/Ecs/Schedule.h"
#include "GameServer/Navigation/Navigation.h"
#include "GameServer/Scene/GameObject.h"
#include "GameServer/Scene/Random.h"
#include "GameServer/Scene/SceneTime.h"

namespace tickroom {

class Logger;
class SceneRegistry;

namespace detail {
struct SceneAccess;
}

struct SceneOptions {
    // Begins its lines in the log.
    std::string name = "scene";
    // Without one it has only the built-in components.
    std::shared_ptr<const SceneRegistry> registry;
    std::uint64_t seed = 0;
    // From 0.1 ms to 10 s.
    Duration fixedStep = std::chrono::milliseconds(20);
    // A tick that owes more drops the rest, so that one slow tick does not make the next slower.
    int maxFixedSteps = 16;
    PhysicsSettings physics;
    ScheduleOptions systems;
    std::shared_ptr<const NavMesh> navMesh{};
};

struct SceneFilter {
    std::uint32_t mask = kAllLayers;
    bool includeTriggers = false;
    // With whatever shares its Rigidbody.
    GameObject ignored;
};

struct SceneHit : Hit {
    GameObject object;
};

// Game objects, scripts and physics over one ECS world. It knows no socket, thread or clock, so the same calls give the
// same hash. One thread at a time; a system that uses the scene or its objects must take the World.
class Scene {
public:
    explicit Scene(Logger& log, SceneOptions options = {});
    // Runs no hooks.
    ~Scene();
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;

    GameObject Create(std::string name, Vec2 position = {});
    // The object is inactive, and so hears no hook, until `assemble` has returned. If that throws, it is destroyed.
    GameObject Create(std::string name, const Transform& transform, const std::function<void(GameObject)>& assemble);
    GameObject Instantiate(std::string_view prefab, Vec2 position = {}, float rotationDegrees = 0);

    // These search every object, active or not, oldest first. Those that are being destroyed are left out.
    GameObject Find(std::string_view name) const;
    GameObject FindWithTag(std::string_view tag) const;
    std::vector<GameObject> FindAllWithTag(std::string_view tag) const;
    // False for an entity that is no game object.
    GameObject ObjectOf(Entity entity) const;

    // Start; for each fixed step FixedUpdate, FixedSystems, agents, physics and its events; then Update, invokes,
    // searches, animators, Systems and LateUpdate. Up to an hour. What a hook or a system throws is logged, and the
    // tick goes on.
    void Tick(Duration elapsed);

    // At the start of the next tick, destroys every object but those that are kept, and runs the registered function.
    void Load(std::string_view scene);
    // The last that was loaded; empty before any.
    const std::string& LoadedName() const;

    const SceneTime& Time() const;
    // From 0 to 100, for the next tick on.
    void SetTimeScale(float scale);
    // Fixed steps, invokes and clips stand still. Update goes on, with a delta of 0.
    void SetPaused(bool paused);
    Random& GetRandom();

    // See PhysicsWorld. They see what has been moved through a handle, even in the same hook.
    std::optional<SceneHit> Raycast(Vec2 origin, Vec2 direction, float maxDistance, const SceneFilter& filter = {});
    std::optional<SceneHit> ShapeCast(const Shape& shape, Vec2 displacement, const SceneFilter& filter = {});
    std::vector<SceneHit> Overlap(const Shape& shape, const SceneFilter& filter = {});
    const PhysicsWorld& Physics();
    void SetGravity(Vec2 gravity);

    // Without a mesh, a NavAgent does nothing, and the three functions that follow throw Error.
    bool HasNavMesh() const;
    // The shortest way round the baked walls and the doors that are closed now.
    NavPath FindPath(const Spot& from, const Spot& to);
    // The nearest spot at which an agent can stand, if there is one within the distance.
    std::optional<Spot> NearestWalkable(const Spot& spot, float maxDistance);
    // What stops an agent that walks in a straight line, up and down with the ground. Nothing if the way is clear.
    std::optional<WalkHit> WalkRay(const Spot& from, Vec2 to);

    World& GetWorld();
    Schedule& Systems();
    Schedule& FixedSystems();
    const SceneRegistry& Registry() const;

    // Of the registered components, the objects, their scripts' state and the pending invokes.
    std::uint64_t Hash() const;
    // All that, and the contacts. Between ticks. Throws Error if an object has a component that is not registered.
    std::vector<std::byte> Save() const;
    // Into a scene that has never had an entity; it may have systems. It runs no hook but each script's Load. After an
    // Error, for a save that is damaged, newer or of something that is not registered, the scene is of no more use.
    void Restore(ConstBytes save);

private:
    friend struct detail::SceneAccess;

    std::unique_ptr<detail::SceneState> state_;
};

}  // namespace tickroom
