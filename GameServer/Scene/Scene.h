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

// The settings of a scene that you make yourself, as in a test. A room makes its scene from its RoomType.
struct SceneOptions {
    // The scene's lines in the log begin with this.
    std::string name = "scene";
    // Without a registry, the scene knows only the built-in components.
    std::shared_ptr<const SceneRegistry> registry;
    std::uint64_t seed = 0;
    // From 0.1 ms to 10 s.
    Duration fixedStep = std::chrono::milliseconds(20);
    // A tick runs at most this many fixed steps and drops the rest, so that one slow tick does not make the next
    // slower.
    int maxFixedSteps = 16;
    PhysicsSettings physics;
    ScheduleOptions systems;
    std::shared_ptr<const NavMesh> navMesh{};
};

// Chooses which colliders a scene's casts and overlap tests may find. The mask has a bit for each layer.
struct SceneFilter {
    std::uint32_t mask = kAllLayers;
    bool includeTriggers = false;
    // This object is left out, and so is every collider that shares its Rigidbody.
    GameObject ignored;
};

// A collider that a query has found, and its object.
struct SceneHit : Hit {
    GameObject object;
};

// Holds a room's objects, scripts and physics, over one ECS world. It knows no socket, thread or clock, so the same
// calls give the same hash. Use it from one thread at a time. A system that uses the scene or its objects must take
// World& as a parameter, which makes it run alone.
class Scene {
public:
    explicit Scene(Logger& log, SceneOptions options = {});
    // Runs no hooks.
    ~Scene();
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;

    GameObject Create(std::string name, Vec2 position = {});
    // The object is inactive, and so gets no hook, until `assemble` has returned. If that throws, the object is
    // destroyed and the exception goes on to the caller.
    GameObject Create(std::string name, const Transform& transform, const std::function<void(GameObject)>& assemble);
    // Creates an object from a prefab of SceneRegistry::AddPrefab. Throws Error for an unknown name.
    GameObject Instantiate(std::string_view prefab, Vec2 position = {}, float rotationDegrees = 0);

    // These search every object, active or not, oldest first. Those that are being destroyed are left out.
    GameObject Find(std::string_view name) const;
    GameObject FindWithTag(std::string_view tag) const;
    std::vector<GameObject> FindAllWithTag(std::string_view tag) const;
    // The result is false for an entity that is no object of this scene.
    GameObject ObjectOf(Entity entity) const;

    // Advances the scene by up to an hour. A room calls this for you.
    //
    // First Start runs. Each fixed step then runs FixedUpdate, FixedSystems, agents, physics and its hooks. Last come
    // Update, invokes, searches, animators, Systems and LateUpdate. What a hook or a system throws is logged, and the
    // tick goes on.
    void Tick(Duration elapsed);

    // At the start of the next tick, destroys every object but those with KeepOnLoad, and runs the function that
    // SceneRegistry::AddScene has under this name. Throws Error at once for an unknown name.
    void Load(std::string_view scene);
    // The name of the last scene that was loaded. It is empty before the first.
    const std::string& LoadedName() const;

    const SceneTime& Time() const;
    // Multiplies the scene's time by 0 to 100, from the next tick on.
    void SetTimeScale(float scale);
    // While the scene is paused, fixed steps, invokes and clips stand still. Update goes on, with a delta of 0.
    void SetPaused(bool paused);
    Random& GetRandom();

    // PhysicsWorld explains these queries. They see what has been moved through a handle, even in the same hook.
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
    // Finds what stops an agent that walks in a straight line, up and down with the ground. Returns nothing if the way
    // is clear.
    std::optional<WalkHit> WalkRay(const Spot& from, Vec2 to);

    World& GetWorld();
    // These schedules run once in each tick, and once in each fixed step. Add a room's systems in RoomType::onSetUp.
    Schedule& Systems();
    Schedule& FixedSystems();
    const SceneRegistry& Registry() const;

    // A hash of the registered components, the objects, their scripts' state and the pending invokes.
    std::uint64_t Hash() const;
    // Returns all that Hash covers, and the contacts. Throws Error during a tick or a hook, and if an object has a
    // component that is not registered.
    std::vector<std::byte> Save() const;
    // Loads a save into a scene that has never had an entity. The scene may have systems. No hook runs but each
    // script's Load. Throws Error if the save is damaged, is newer, or names something that is not registered; the
    // scene must then be discarded.
    void Restore(ConstBytes save);

private:
    friend struct detail::SceneAccess;

    std::unique_ptr<detail::SceneState> state_;
};

}  // namespace tickroom
