#include "Core/Steering.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace tickroom_unreal {

void Steering::AddStick(float right, float forward) {
    if (!std::isfinite(right) || !std::isfinite(forward)) return;
    right_ += right;
    forward_ += forward;
}

void Steering::Press(int bit) {
    if (bit >= 0 && bit < kButtonCount) buttons_ |= std::uint32_t{1} << bit;
}

Input Steering::Take(float cameraYawDegrees, float presentYawDegrees, Facing facing) {
    constexpr float kRadiansPerDegree = std::numbers::pi_v<float> / 180;
    const float cosine = std::cos(cameraYawDegrees * kRadiansPerDegree);
    const float sine = std::sin(cameraYawDegrees * kRadiansPerDegree);
    const float length = std::hypot(right_, forward_);
    // Two keys at once must not be faster than one.
    const float scale = 1 / std::max(length, 1.0F);

    Input input{.moveX = (forward_ * cosine - right_ * sine) * scale,
                .moveY = (forward_ * sine + right_ * cosine) * scale,
                .aimDegrees = presentYawDegrees,
                .buttons = buttons_};
    if (facing == Facing::Camera) {
        input.aimDegrees = cameraYawDegrees;
    } else if (length > 0) {
        input.aimDegrees = std::atan2(input.moveY, input.moveX) / kRadiansPerDegree;
    }
    *this = {};
    return input;
}

}  // namespace tickroom_unreal
