#include "GameServer/Physics/StepFunction.h"

#include <fmt/format.h>

#include <cstdint>
#include <string>
#include <utility>

#include "GameServer/Physics/TriangleSet.h"
#include "ServerCore/Base/Error.h"

namespace tickroom {

void StepFunction::Step(Stride& stride, const std::string& input, StepState& state) const {
    if (!step_) {
        stride.Walk();
        return;
    }
    StepState next = state;
    step_(stride, input, next);
    detail::RequireInRange(stride.spot, "the spot that a step gives");
    if (next.bytes.size() > kMaxStateBytes)
        throw Error(fmt::format("a {} has {} bytes, and the limit is {}", name_, next.bytes.size(), kMaxStateBytes));
    state = std::move(next);
}

Vec2 detail::MoveOf(std::int32_t thousandthsX, std::int32_t thousandthsY) {
    const Vec2 move = Vec2{static_cast<float>(thousandthsX), static_cast<float>(thousandthsY)} / 1000;
    return Dot(move, move) > 1 ? Normalized(move) : move;
}

float detail::AimOf(std::uint32_t hundredthsOfADegree) {
    return static_cast<float>(hundredthsOfADegree % 36'000) / 100;
}

}  // namespace tickroom
