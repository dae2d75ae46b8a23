#pragma once

#include <cstdint>

#include "ServerCore/Base/Clock.h"

namespace tickroom {

// A scene's time, which is handed in and never read off a clock. It is a singleton of the world too.
struct SceneTime {
    // The number of the current tick. The first is 1.
    std::uint64_t tick = 0;
    // The sum of the ticks so far, each multiplied by the time scale.
    Duration elapsed{};
    // The scaled length of this tick. During a fixed step it equals fixedDeltaSeconds.
    float deltaSeconds = 0;
    float fixedDeltaSeconds = 0;
    // See Scene::SetTimeScale and SetPaused.
    float scale = 1;
    bool paused = false;
};

}  // namespace tickroom
