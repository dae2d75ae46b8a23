#include "GameServer/Replication/Rewind.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "GameServer/Ecs/Query.h"
#include "GameServer/Physics/Cast.h"
#include "GameServer/Scene/ObjectRecord.h"
#include "GameServer/Scene/PlayerInput.h"

namespace tickroom {
namespace {

QueryFilter OnlyThePresent(GameObject shooter, std::uint32_t mask) {
    const auto isPast = [&world = std::as_const(shooter.GetScene().GetWorld()),
                         own = shooter.Id()](std::uint64_t bits) {
        return Entity::FromBits(bits) == own || world.Has<Rewindable>(Entity::FromBits(bits));
    };
    return {.mask = mask, .ignores = isPast};
}

Shape MovedBack(Shape shape, const Transform& now, const Rewindable::Place& then) {
    const Vec2 turn = Heading(then.rotationDegrees - now.rotationDegrees);
    shape.centre = then.position + Rotate(shape.centre - now.position, turn);
    shape.heading = Rotate(shape.heading, turn);
    return shape;
}

// The nearer of a hit in the present and the first in the past.
std::optional<SceneHit> WithThePast(GameObject shooter, std::optional<Hit> nearest, const Shape& moving,
                                    Vec2 displacement, std::uint32_t mask) {
    Scene& scene = shooter.GetScene();
    const PhysicsWorld& physics = scene.Physics();
    const Handle<const PlayerInput> input = shooter.Get<const PlayerInput>();
    const double seenTick = static_cast<double>(scene.Time().tick) - 1 - (input ? input->lagTicks : 0);
    const bool isRay = moving.halfSize == Vec2{};

    Query<const Rewindable, const detail::ObjectLink, const Transform, Without<Inactive>> targets(scene.GetWorld());
    targets.Each([&](Entity entity, const Rewindable& history, const detail::ObjectLink& link, const Transform& local) {
        const std::optional<Rewindable::Place> then = history.PlaceAt(seenTick);
        if (!then || entity == shooter.Id() || link.record->doomed) return;
        const Transform now = link.isInFamily ? scene.ObjectOf(entity).WorldTransform() : local;
        for (const ColliderId id : link.record->Colliders()) {
            if (!id || physics.GetCollider(id).isTrigger || (mask >> physics.GetCollider(id).layer & 1) == 0) continue;
            const Shape target = MovedBack(physics.ShapeOf(id), now, *then);
            const std::optional<Impact> impact = Cast(moving, displacement, target);
            if (!impact || (isRay && impact->fraction == 0)) continue;
            const float distance = impact->fraction * Length(displacement);
            if (!nearest || distance < nearest->distance)
                nearest = Hit{id, entity.ToBits(), distance, impact->point, impact->normal};
        }
    });
    if (!nearest) return std::nullopt;
    return SceneHit{*nearest, scene.ObjectOf(Entity::FromBits(nearest->userData))};
}

}  // namespace

void Rewindable::Remember(std::uint64_t tick, const Place& place) {
    if (firstTick_ == 0 || tick != lastTick_ + 1) firstTick_ = tick;
    lastTick_ = tick;
    places_[tick % kTicks] = place;
}

std::optional<Rewindable::Place> Rewindable::PlaceAt(double tick) const {
    const auto last = static_cast<double>(lastTick_);
    if (firstTick_ == 0 || !(tick >= static_cast<double>(firstTick_))) return std::nullopt;
    tick = std::clamp(tick, last - (kTicks - 1), last);
    const auto whole = static_cast<std::uint64_t>(tick);
    const auto share = static_cast<float>(tick - static_cast<double>(whole));
    const Place& from = places_[whole % kTicks];
    const Place& to = places_[std::min(whole + 1, lastTick_) % kTicks];
    return Place{from.position + (to.position - from.position) * share,
                 from.rotationDegrees + std::remainder(to.rotationDegrees - from.rotationDegrees, 360.0F) * share};
}

std::optional<SceneHit> RaycastAsSeenBy(GameObject shooter, Vec2 origin, Vec2 direction, float maxDistance,
                                        std::uint32_t mask) {
    const std::optional<Hit> present =
        shooter.GetScene().Physics().Raycast(origin, direction, maxDistance, OnlyThePresent(shooter, mask));
    return WithThePast(shooter, present, Shape::Circle(origin, 0), Normalized(direction) * maxDistance, mask);
}

std::optional<SceneHit> ShapeCastAsSeenBy(GameObject shooter, const Shape& shape, Vec2 displacement,
                                          std::uint32_t mask) {
    const std::optional<Hit> present =
        shooter.GetScene().Physics().ShapeCast(shape, displacement, OnlyThePresent(shooter, mask));
    return WithThePast(shooter, present, shape, displacement, mask);
}

}  // namespace tickroom
