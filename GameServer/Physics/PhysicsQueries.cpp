#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "GameServer/Physics/Detail/BodyStore.h"
#include "GameServer/Physics/Detail/FirstImpact.h"
#include "GameServer/Physics/PhysicsWorld.h"

namespace tickroom {
namespace {

using detail::BodyStore;
using detail::ColliderRecord;

constexpr int kMaxPushes = 4;

auto Accepting(const BodyStore& store, const QueryFilter& filter) {
    if (filter.layer) RequireBetween(*filter.layer, 0, 31, "a layer");
    return [&store, &filter](const ColliderRecord& record) {
        return (filter.mask >> record.collider.layer & 1) != 0 &&
               (filter.includeTriggers || !record.collider.isTrigger) &&
               (!filter.layer || (record.collider.mask >> *filter.layer & 1) != 0) &&
               store.BodyIdAt(record.body) != filter.ignored &&
               (!filter.ignores || !filter.ignores(record.collider.userData));
    };
}

Hit MakeHit(const BodyStore& store, std::uint32_t slot, float distance, Vec2 point, Vec2 normal) {
    return {store.ColliderIdAt(slot), store.ColliderAt(slot).collider.userData, distance, point, normal};
}

std::optional<Hit> MakeHit(const BodyStore& store, const std::optional<detail::SlotImpact>& first, Vec2 displacement) {
    if (!first) return std::nullopt;
    const Impact& impact = first->impact;
    return MakeHit(store, first->slot, impact.fraction * Length(displacement), impact.point, impact.normal);
}

// The way to half the gap or more from everything, deepest first: leaving one tile usually leaves its neighbours too.
Vec2 PushOut(BodyStore& store, const Shape& shape, float gap, const QueryFilter& filter) {
    const auto accepts = Accepting(store, filter);
    Vec2 pushed;
    for (int push = 0; push < kMaxPushes; ++push) {
        const Shape here = shape.MovedBy(pushed);
        std::optional<Touch> deepest;
        std::uint32_t deepestSlot = 0;
        store.Index().Query(here.GetBounds(), [&](std::uint32_t slot) {
            const ColliderRecord& record = store.ColliderAt(slot);
            const std::optional<Touch> touch = accepts(record) ? Collide(here, record.placed, gap / 2) : std::nullopt;
            if (touch && (!deepest || std::pair(touch->depth, deepestSlot) > std::pair(deepest->depth, slot))) {
                deepest = touch;
                deepestSlot = slot;
            }
        });
        if (!deepest) break;
        pushed -= deepest->normal * (deepest->depth + gap);
    }
    return pushed;
}

}  // namespace

std::optional<Hit> PhysicsWorld::Raycast(Vec2 origin, Vec2 direction, float maxDistance,
                                         const QueryFilter& filter) const {
    RequireValid(origin, "a ray's origin");
    RequireValid(direction, "a ray's direction");
    RequireBetween(maxDistance, 0, kMaxCoordinate, "a ray's length");
    const Shape point = Shape::Circle(origin, 0);
    const Vec2 displacement = Normalized(direction) * maxDistance;
    const auto acceptsFromOutside = [&point, accepts = Accepting(*store_, filter)](const ColliderRecord& record) {
        if (!accepts(record)) return false;
        const std::optional<Touch> inside = Collide(point, record.placed);
        return !inside || inside->depth <= 0;
    };
    return MakeHit(*store_, FirstImpact(*store_, point, displacement, acceptsFromOutside), displacement);
}

std::optional<Hit> PhysicsWorld::ShapeCast(const Shape& shape, Vec2 displacement, const QueryFilter& filter) const {
    RequireValid(shape);
    RequireValid(displacement, "a displacement");
    return MakeHit(*store_, FirstImpact(*store_, shape, displacement, Accepting(*store_, filter)), displacement);
}

std::vector<Hit> PhysicsWorld::Overlap(const Shape& shape, const QueryFilter& filter) const {
    RequireValid(shape);
    const auto accepts = Accepting(*store_, filter);
    std::vector<Hit> hits;
    store_->Index().Query(shape.GetBounds(), [&](std::uint32_t slot) {
        const ColliderRecord& record = store_->ColliderAt(slot);
        const std::optional<Touch> touch = accepts(record) ? Collide(shape, record.placed) : std::nullopt;
        if (touch && touch->depth > 0) hits.push_back(MakeHit(*store_, slot, 0, touch->point, -touch->normal));
    });
    std::ranges::sort(hits, {}, &Hit::collider);
    return hits;
}

// The shape keeps a small gap to every surface. It then never reaches the seam between two tiles, which is flush.
Slide PhysicsWorld::MoveAndSlide(const Shape& shape, Vec2 displacement, const QueryFilter& filter) const {
    RequireValid(shape);
    RequireValid(displacement, "a displacement");
    const float gap = settings_.contactSkin / 2;
    const auto accepts = Accepting(*store_, filter);

    Slide slide;
    const auto firstImpact = [&](Vec2 moved, Vec2 left) -> std::optional<Impact> {
        const auto first = FirstImpact(*store_, shape.MovedBy(moved), left, accepts);
        if (!first) return std::nullopt;
        slide.blockedBy = MakeHit(*store_, first, left);
        return first->impact;
    };
    slide.displacement = detail::SlideAlong(PushOut(*store_, shape, gap, filter), displacement, gap, firstImpact);

    const Vec2 up = settings_.Up();
    const auto below =
        FirstImpact(*store_, shape.MovedBy(slide.displacement), up * (-2 * settings_.contactSkin), accepts);
    slide.grounded = below && IsGround(below->impact.normal, up);
    return slide;
}

}  // namespace tickroom
