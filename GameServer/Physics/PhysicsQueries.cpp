#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "GameServer/Physics/Detail/BodyStore.h"
#include "GameServer/Physics/Detail/FirstImpact.h"
#include "GameServer/Physics/NearestQuery.h"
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
        store.Index().Query(here.GetBounds(), filter.mask, [&](std::uint32_t slot) {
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

// The distance to a collider's centre, and its slot.
using Candidate = std::pair<float, std::uint32_t>;

void FindCandidates(BodyStore& store, const detail::NearestQuery& query, std::vector<Candidate>& candidates) {
    const Shape area = Shape::Circle(query.from, query.range);
    const QueryFilter filter{.mask = query.layers, .ignored = query.ignored};
    const auto accepts = Accepting(store, filter);
    candidates.clear();
    store.Index().Query(area.GetBounds(), query.layers, [&](std::uint32_t slot) {
        const ColliderRecord& record = store.ColliderAt(slot);
        const std::optional<Touch> touch = accepts(record) ? Collide(area, record.placed) : std::nullopt;
        if (touch && touch->depth > 0) candidates.emplace_back(Length(record.placed.centre - query.from), slot);
    });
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
    return MakeHit(*store_, FirstImpact(*store_, point, displacement, filter.mask, acceptsFromOutside), displacement);
}

std::optional<Hit> PhysicsWorld::ShapeCast(const Shape& shape, Vec2 displacement, const QueryFilter& filter) const {
    RequireValid(shape);
    RequireValid(displacement, "a displacement");
    return MakeHit(*store_, FirstImpact(*store_, shape, displacement, filter.mask, Accepting(*store_, filter)),
                   displacement);
}

std::vector<Hit> PhysicsWorld::Overlap(const Shape& shape, const QueryFilter& filter) const {
    RequireValid(shape);
    const auto accepts = Accepting(*store_, filter);
    std::vector<Hit> hits;
    store_->Index().Query(shape.GetBounds(), filter.mask, [&](std::uint32_t slot) {
        const ColliderRecord& record = store_->ColliderAt(slot);
        const std::optional<Touch> touch = accepts(record) ? Collide(shape, record.placed) : std::nullopt;
        if (touch && touch->depth > 0) hits.push_back(MakeHit(*store_, slot, 0, touch->point, -touch->normal));
    });
    std::ranges::sort(hits, {}, &Hit::collider);
    return hits;
}

void PhysicsWorld::FindNearest(std::span<detail::NearestQuery> queries, detail::TaskRunner& tasks) const {
    constexpr std::size_t kLeastQueriesInAPart = 64;
    const detail::SpatialIndex::Sharing sharing(store_->Index(), queries.size());
    const std::size_t parts = tasks.PartsFor(queries.size(), kLeastQueriesInAPart);
    tasks.Run(parts, [&](std::size_t part) {
        std::vector<Candidate> candidates;
        for (detail::NearestQuery& query : detail::PartOf(queries, part, parts)) {
            query.from = detail::ClampToWorld(query.from);
            FindCandidates(*store_, query, candidates);
            std::ranges::make_heap(candidates, std::greater());
            for (; !candidates.empty() && !query.userData; candidates.pop_back()) {
                std::ranges::pop_heap(candidates, std::greater());
                const auto [distance, slot] = candidates.back();
                const ColliderRecord& record = store_->ColliderAt(slot);
                const Vec2 way = detail::ClampToWorld(record.placed.centre - query.from);
                const std::optional<Hit> hit = Raycast(query.from, way, std::min(distance, kMaxCoordinate),
                                                       {.mask = query.hidingLayers, .ignored = query.ignored});
                if (!hit || hit->userData == record.collider.userData) query.userData = record.collider.userData;
            }
        }
    });
}

Slide PhysicsWorld::MoveAndSlide(const Shape& shape, Vec2 displacement, const QueryFilter& filter) const {
    Slide slide = SlideOnly(shape, displacement, filter);
    const Vec2 up = settings_.Up();
    const auto below = FirstImpact(*store_, shape.MovedBy(slide.displacement), up * (-2 * settings_.contactSkin),
                                   filter.mask, Accepting(*store_, filter));
    slide.grounded = below && IsGround(below->impact.normal, up);
    return slide;
}

// The shape keeps a small gap to every surface. It then never reaches the seam between two tiles, which is flush.
Slide PhysicsWorld::SlideOnly(const Shape& shape, Vec2 displacement, const QueryFilter& filter) const {
    RequireValid(shape);
    RequireValid(displacement, "a displacement");
    const float gap = settings_.contactSkin / 2;
    const auto accepts = Accepting(*store_, filter);

    Slide slide;
    const auto firstImpact = [&](Vec2 moved, Vec2 left) -> std::optional<Impact> {
        const auto first = FirstImpact(*store_, shape.MovedBy(moved), left, filter.mask, accepts);
        if (!first) return std::nullopt;
        slide.blockedBy = MakeHit(*store_, first, left);
        return first->impact;
    };
    // Most steps are in the open, which one search tells.
    bool isNearSomething = false;
    const Bounds way = shape.GetBounds().Joined(shape.MovedBy(displacement).GetBounds());
    store_->Index().Query(way.Grown({gap, gap}), filter.mask, [&](std::uint32_t) { isNearSomething = true; });
    if (!isNearSomething) return {.displacement = Vec2{} + displacement};

    slide.displacement = detail::SlideAlong(PushOut(*store_, shape, gap, filter), displacement, gap, firstImpact);
    return slide;
}

}  // namespace tickroom
