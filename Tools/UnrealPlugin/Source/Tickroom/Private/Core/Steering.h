#pragma once

#include <cstdint>

namespace tickroom_unreal {

// What the player is doing, in the world's axes.
struct Input {
    float moveX = 0;
    float moveY = 0;
    float aimDegrees = 0;
    std::uint32_t buttons = 0;
};

enum class Facing { Movement, Camera };

// Gathers one frame's sticks and buttons into an input. Angles turn from x toward y, as Unreal's yaw does.
class Steering {
public:
    static constexpr int kButtonCount = 32;

    void AddStick(float right, float forward);
    // A bit beyond the input's buttons is ignored.
    void Press(int bit);

    // Ends the frame. Forward is where the camera looks. A character that faces its movement keeps its present yaw
    // while it stands.
    Input Take(float cameraYawDegrees, float presentYawDegrees, Facing facing);

private:
    float right_ = 0;
    float forward_ = 0;
    std::uint32_t buttons_ = 0;
};

}  // namespace tickroom_unreal
