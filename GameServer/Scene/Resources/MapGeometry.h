#pragma once

#include <vector>

#include "GameServer/Scene/Resources/TileMap.h"

// Moves and deforms the shapes of a map. A rectangle or a circle stays one for as long as it can, and then becomes a
// polygon.

namespace tickroom::detail {

// Takes the unit vectors to `x` and `y`, and the origin to `origin`.
struct Affine {
    Vec2 x{1, 0};
    Vec2 y{0, 1};
    Vec2 origin;

    Vec2 Apply(Vec2 point) const { return origin + x * point.x + y * point.y; }
};

inline Vec2 Scaled(Vec2 v, Vec2 factors) {
    return {v.x * factors.x, v.y * factors.y};
}

MapObject MakeRectangle(Vec2 centre, Vec2 size);
// These two go round the origin.
std::vector<Vec2> PointsOfEllipse(Vec2 size);
std::vector<Vec2> PointsOfCapsule(Vec2 size);

// Makes it a polygon or a polyline through points on the map. With too few for that, it is a line or a point.
void SetOutline(MapObject& object, std::vector<Vec2> points, bool isClosed);
// Where its corners are on the map. A circle has many.
std::vector<Vec2> OutlineOf(const MapObject& object);
Bounds BoundsOf(const MapObject& object);

// These three work about the map's origin.
void Warp(MapObject& object, const Affine& affine);
void Stretch(MapObject& object, Vec2 factors);
void Turn(MapObject& object, float degrees);

}  // namespace tickroom::detail
