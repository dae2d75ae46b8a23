#include "Tools/Bench/codec/Workloads.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace bench {
namespace {

using tickroom::GameObject;

constexpr double kTickSeconds = 0.05;

struct Vec3 {
    double x = 0;
    double y = 0;
    double z = 0;

    Vec3 operator+(const Vec3& other) const { return {x + other.x, y + other.y, z + other.z}; }
    Vec3 operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
    double Length() const { return std::hypot(x, y, z); }
    Vec3 Unit() const { return *this * (1 / Length()); }
    Vec3 Clamped(double most) const { return *this * std::min(1.0, most / Length()); }
    Vec3 Cross(const Vec3& other) const {
        return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
    }
};

double Between(std::mt19937& random, double least, double most) {
    return std::uniform_real_distribution(least, most)(random);
}

Vec3 InCube(std::mt19937& random, double reach) {
    return {Between(random, -reach, reach), Between(random, -reach, reach), Between(random, -reach, reach)};
}

Vec3 AnyDirection(std::mt19937& random) {
    std::normal_distribution normal;
    return Vec3{normal(random), normal(random), normal(random)}.Unit();
}

void Place(GameObject object, const Vec3& place) {
    *object.Get<tickroom::Transform>() = {{static_cast<float>(place.x), static_cast<float>(place.z)},
                                          static_cast<float>(place.y)};
}

}  // namespace

Movement MoveY(std::mt19937& random) {
    const Vec3 start = InCube(random, 100);
    const double speed = Between(random, 0.5, 1);
    const double amplitude = Between(random, 0.5, 1);
    return [=](GameObject object, double seconds) {
        Place(object, start + Vec3{.y = amplitude * std::sin(speed * seconds)});
    };
}

Movement AllAxes(std::mt19937& random) {
    const Vec3 direction = InCube(random, 1);
    const double speed = Between(random, 0.5, 1);
    return [=](GameObject object, double seconds) { Place(object, direction * (50 * std::sin(speed * seconds))); };
}

Movement Wander(std::mt19937& random) {
    const auto drawForce = [&random](const Vec3& velocity) {
        const Vec3 across = velocity.Cross(AnyDirection(random)).Unit();
        return velocity.Unit() + across * (35 * std::sqrt(Between(random, 0, 1)));
    };
    Vec3 place = InCube(random, 100);
    Vec3 velocity = AnyDirection(random);
    Vec3 force = drawForce(velocity);
    return [=, &random](GameObject object, double /*seconds*/) mutable {
        if (Between(random, 0, 1) < 0.05) force = drawForce(velocity);
        const Vec3 steering = (force.Unit() * 3 + velocity * -1).Clamped(15) * (1.0 / 15);
        velocity = (velocity + steering).Clamped(3);
        place = place + velocity * kTickSeconds;
        Place(object, place);

        constexpr double kDegrees = 180 / std::numbers::pi;
        const Facing facing{static_cast<float>(std::atan2(velocity.x, velocity.z) * kDegrees),
                            static_cast<float>(std::asin(velocity.Unit().y) * kDegrees)};
        if (!object.Get<Facing>()) object.Add<Facing>();
        *object.Get<Facing>() = facing;
    };
}

}  // namespace bench
