#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ServerCore/Base/Clock.h"

namespace tickroom {

// A sequence of sprites, which a state of an Animator plays. ResourceManager::LoadClip reads one from a file.
struct AnimationClip {
    struct Frame {
        // Which picture clients draw.
        std::uint32_t sprite = 0;
        // At least a millisecond.
        Duration duration{};
        // Unless it is empty, the object's scripts get it in OnAnimationEvent each time that the frame begins.
        std::string event;
    };

    std::vector<Frame> frames;
    bool loops = true;
};

}  // namespace tickroom
