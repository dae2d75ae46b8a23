#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ServerCore/Base/Clock.h"

namespace tickroom {

struct AnimationClip {
    struct Frame {
        // Which picture clients draw.
        std::uint32_t sprite = 0;
        // At least a millisecond.
        Duration duration{};
        // Unless it is empty, scripts hear it each time that the frame begins.
        std::string event;
    };

    std::vector<Frame> frames;
    bool loops = true;
};

}  // namespace tickroom
