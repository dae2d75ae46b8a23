#pragma once

#include <cstdint>

#include "ServerCore/Base/Clock.h"

namespace tickroom {

// A scene's time, which is handed in and never read off a clock. It is a singleton of the world too.
struct SceneTime {
    // The first is 1.
    std::uint64_t tick = 0;
    // Scaled, like the deltas.
    Duration elapsed{};
    // Of this tick; during a fixed step, the same as fixedDeltaSeconds.
    float deltaSeconds = 0;
    float fixedDeltaSeconds = 0;
    // See Scene::SetTimeScale and SetPaused.
    float scale = 1;
    bool paused = false;
};

}  // namespace tickroom
