#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "GameServer/Ecs/WorkerTasks.h"
#include "GameServer/Scene/Detail/AnimatorRunner.h"
#include "GameServer/Scene/Detail/Attachments.h"
#include "GameServer/Scene/Detail/Invoker.h"
#include "GameServer/Scene/Detail/Navigator.h"
#include "GameServer/Scene/Detail/ObjectTree.h"
#include "GameServer/Scene/Detail/PhysicsBridge.h"
#include "GameServer/Scene/Detail/Searcher.h"
#include "GameServer/Scene/PlayerInput.h"
#include "GameServer/Scene/Scene.h"
#include "GameServer/Scene/TickProfiler.h"
#include "ServerCore/Base/Logger.h"

namespace tickroom::detail {

// All that a Scene and its handles stand on. The parts reach each other through it.
struct SceneState {
    SceneState(Scene& owner, Logger& logger, SceneOptions given);

    GameObject HandleOf(Entity entity) { return {this, entity}; }
    GameObject HandleOf(const ObjectRecord& record) { return {this, record.entity}; }

    template <typename Function>
    void Logging(std::string_view what, Function function) {
        try {
            function();
        } catch (...) {
            log.Error("{}: {} threw: {}", name, what, CurrentExceptionText());
        }
    }

    Scene& scene;
    Logger& log;
    const SceneOptions options;
    const std::string& name = options.name;
    const SceneRegistry& registry = *options.registry;

    TickProfiler profiler{registry};
    World world;
    SceneTime& time;
    WorkerTasks tasks{options.systems.workers};
    Attachments attachments{*this, profiler};
    Searcher searcher{*this};
    Invoker invoker{*this};
    PhysicsBridge physics{*this, options.physics};
    AnimatorRunner animators{*this};
    ObjectTree objects{*this};
    // Null in a scene without a navigation mesh.
    std::unique_ptr<Navigator> navigator;
    Query<const PlayerInput> inputs{world};
    Schedule fixedSystems{world, options.systems};
    Schedule systems{world, options.systems};

    std::function<void(GameObject)> beforeDespawn;

    Duration owedToFixedSteps{};
    std::string loadedName;
    std::string nameToLoad;
    bool started = false;
    bool ticking = false;
};

std::uint64_t HashScene(SceneState& scene);

}  // namespace tickroom::detail
