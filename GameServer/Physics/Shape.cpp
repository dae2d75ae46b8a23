#include "GameServer/Physics/Shape.h"

#include <fmt/format.h>

#include <cmath>

#include "ServerCore/Base/Error.h"

namespace tickroom {

void RequireBetween(float value, float lowest, float highest, const char* what) {
    if (value >= lowest && value <= highest) return;
    throw Error(fmt::format("{} must be from {} to {}, not {}", what, lowest, highest, value));
}

void RequireValid(Vec2 vector, const char* what) {
    RequireBetween(vector.x, -kMaxCoordinate, kMaxCoordinate, what);
    RequireBetween(vector.y, -kMaxCoordinate, kMaxCoordinate, what);
}

void RequireValid(const Shape& shape) {
    RequireValid(shape.centre, "a shape's centre");
    if ((shape.kind == Shape::Kind::Outline) != (shape.outline != nullptr))
        throw Error("a shape of an outline must come from Outline::At");
    const bool isBox = shape.kind != Shape::Kind::Circle;
    for (const float half : {shape.halfSize.x, shape.halfSize.y}) {
        RequireBetween(isBox ? 2 * half : half, 0, kMaxCoordinate, isBox ? "a box's size" : "a circle's radius");
    }
    if (!(std::abs(Dot(shape.heading, shape.heading) - 1) < 1e-3F)) throw Error("a shape's rotation must be finite");
}

}  // namespace tickroom
