#include "Core/VelocityMeter.h"

#include <cmath>

namespace tickroom_unreal {
namespace {

constexpr float kHalfLifeSeconds = 0.03F;
// In centimetres a second.
constexpr float kRestingSpeed = 1;

float LengthOf(Vector vector) {
    return std::hypot(vector.x, vector.y, vector.z);
}

}  // namespace

void VelocityMeter::Note(Vector position, float elapsedSeconds, float snapDistance) {
    const Vector from = position_.value_or(position);
    const Vector move{position.x - from.x, position.y - from.y, position.z - from.z};
    position_ = position;
    if (elapsedSeconds <= 0 || LengthOf(move) > snapDistance) return;

    const Vector measured{move.x / elapsedSeconds, move.y / elapsedSeconds, move.z / elapsedSeconds};
    const float share = 1 - std::exp2(-elapsedSeconds / kHalfLifeSeconds);
    velocity_ = {std::lerp(velocity_.x, measured.x, share), std::lerp(velocity_.y, measured.y, share),
                 std::lerp(velocity_.z, measured.z, share)};
    if (LengthOf(measured) < kRestingSpeed && LengthOf(velocity_) < kRestingSpeed) velocity_ = {};
}

}  // namespace tickroom_unreal
