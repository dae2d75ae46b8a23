#include "GameServer/Scene/Resources/MapGeometry.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "GameServer/Physics/Shape.h"

namespace tickroom::detail {
namespace {

// The polygon then stays within half a percent of the radius.
constexpr int kSidesOfACircle = 32;

Vec2 CornerOfUnitCircle(int index) {
    return Heading(360.0F * static_cast<float>(index) / kSidesOfACircle);
}

}  // namespace

MapObject MakeRectangle(Vec2 centre, Vec2 size) {
    return {.shape = MapObject::Shape::Rectangle, .centre = centre, .size = size};
}

std::vector<Vec2> PointsOfEllipse(Vec2 size) {
    std::vector<Vec2> points(kSidesOfACircle);
    for (int index = 0; index < kSidesOfACircle; ++index) points[index] = Scaled(CornerOfUnitCircle(index), size / 2);
    return points;
}

std::vector<Vec2> PointsOfCapsule(Vec2 size) {
    const float radius = std::min(size.x, size.y) / 2;
    const Vec2 toEnd = size / 2 - Vec2{radius, radius};
    const int first = size.x > size.y ? -kSidesOfACircle / 4 : 0;
    std::vector<Vec2> points;
    for (const float side : {1.0F, -1.0F}) {
        for (int index = first; index <= first + kSidesOfACircle / 2; ++index)
            points.push_back((toEnd + CornerOfUnitCircle(index) * radius) * side);
    }
    return points;
}

void SetOutline(MapObject& object, std::vector<Vec2> points, bool isClosed) {
    Bounds bounds = Bounds::Around(points.empty() ? object.centre : points.front(), {});
    for (const Vec2 point : points) bounds = bounds.Joined(Bounds::Around(point, {}));
    object.centre = (bounds.min + bounds.max) / 2;
    object.size = bounds.max - bounds.min;
    object.rotationDegrees = 0;
    for (Vec2& point : points) point -= object.centre;
    points.erase(std::unique(points.begin(), points.end()), points.end());
    if (points.size() < 2) points.clear();
    object.shape = points.empty()                  ? MapObject::Shape::Point
                   : isClosed && points.size() > 2 ? MapObject::Shape::Polygon
                                                   : MapObject::Shape::Polyline;
    object.points = std::move(points);
}

std::vector<Vec2> OutlineOf(const MapObject& object) {
    const Vec2 half = object.size / 2;
    std::vector<Vec2> points = object.points;
    if (object.shape == MapObject::Shape::Point) points = {Vec2{}};
    if (object.shape == MapObject::Shape::Rectangle) points = {-half, {half.x, -half.y}, half, {-half.x, half.y}};
    if (object.shape == MapObject::Shape::Circle) points = PointsOfEllipse(object.size);
    const Vec2 heading = Heading(object.rotationDegrees);
    for (Vec2& point : points) point = object.centre + Rotate(point, heading);
    return points;
}

Bounds BoundsOf(const MapObject& object) {
    const bool isCircle = object.shape == MapObject::Shape::Circle;
    return Shape::Box(object.centre, object.size, isCircle ? 0 : object.rotationDegrees).GetBounds();
}

void Warp(MapObject& object, const Affine& affine) {
    std::vector<Vec2> points = OutlineOf(object);
    for (Vec2& point : points) point = affine.Apply(point);
    SetOutline(object, std::move(points), object.shape != MapObject::Shape::Polyline);
}

void Stretch(MapObject& object, Vec2 factors) {
    const bool isCircle = object.shape == MapObject::Shape::Circle;
    const bool isEven = std::abs(factors.x - factors.y) <= factors.x / 1000;
    if (!isEven && (isCircle || object.rotationDegrees != 0)) {
        Warp(object, {.x = {factors.x, 0}, .y = {0, factors.y}});
        return;
    }
    object.centre = Scaled(object.centre, factors);
    object.size = isCircle ? object.size * factors.x : Scaled(object.size, factors);
    for (Vec2& point : object.points) point = Scaled(point, factors);
}

void Turn(MapObject& object, float degrees) {
    object.centre = Rotate(object.centre, Heading(degrees));
    object.rotationDegrees += degrees;
}

}  // namespace tickroom::detail
