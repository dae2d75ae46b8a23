#pragma once

#include <cmath>

namespace tickroom {

// A point or a direction on the ground plane.
struct Vec2 {
    float x = 0;
    float y = 0;

    constexpr Vec2 operator-() const { return {-x, -y}; }
    constexpr Vec2 operator+(Vec2 other) const { return {x + other.x, y + other.y}; }
    constexpr Vec2 operator-(Vec2 other) const { return {x - other.x, y - other.y}; }
    constexpr Vec2 operator*(float factor) const { return {x * factor, y * factor}; }
    constexpr Vec2 operator/(float divisor) const { return {x / divisor, y / divisor}; }
    constexpr Vec2& operator+=(Vec2 other) { return *this = *this + other; }
    constexpr Vec2& operator-=(Vec2 other) { return *this = *this - other; }
    constexpr bool operator==(const Vec2&) const = default;
};

constexpr float Dot(Vec2 a, Vec2 b) {
    return a.x * b.x + a.y * b.y;
}

// A quarter turn, from x toward y.
constexpr Vec2 Perpendicular(Vec2 v) {
    return {-v.y, v.x};
}

// Turns v as far as the unit vector `heading` is turned from the x axis.
constexpr Vec2 Rotate(Vec2 v, Vec2 heading) {
    return heading * v.x + Perpendicular(heading) * v.y;
}

constexpr Vec2 Unrotate(Vec2 v, Vec2 heading) {
    return {Dot(v, heading), Dot(v, Perpendicular(heading))};
}

inline float Length(Vec2 v) {
    return std::sqrt(Dot(v, v));
}

inline bool IsFinite(Vec2 v) {
    return std::isfinite(v.x) && std::isfinite(v.y);
}

// The unit vector in the same direction. The zero vector stays zero.
Vec2 Normalized(Vec2 v);

// The unit vector at so many degrees from x toward y, and back. Unlike std::sin and std::atan2, these give the same
// bits on every platform, and are exact at quarter turns.
Vec2 Heading(float degrees);
float DegreesOf(Vec2 direction);

}  // namespace tickroom
