#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ServerCore/Base/Clock.h"

namespace tickroom {

// A system's name, and its place in the order of its schedule.
struct SystemOptions {
    // Required, and unique in its schedule.
    std::string name;
    // Systems of one group can be disabled or removed together.
    std::string group;
    // Layers run strictly in turn, lowest first, and the commands of each are flushed before the next.
    int layer = 0;
    // Of two systems in a layer that conflict, the lower goes first; the secondary priority decides between equals.
    int priority = 0;
    int secondaryPriority = 0;
    // The system runs once, before the other systems of its layer, and is then removed. Its commands are flushed before
    // those systems run.
    bool once = false;
};

// A Pending system takes Nodes, and the world has not yet held an entity that fits one.
enum class SystemState { Active, Pending, Disabled };

// What Schedule::Systems reports about one system.
struct SystemInfo {
    SystemOptions options;
    SystemState state = SystemState::Active;
    // The systems that it directly waits for, by dependency or by conflict.
    std::vector<std::string> after;
    std::uint64_t runs = 0;
    // Zero unless the schedule has a clock.
    Duration lastTime{};
    Duration totalTime{};
    TimePoint lastBegan{};
};

}  // namespace tickroom
