#include "GameServer/Scene/Detail/PhysicsBridge.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "GameServer/Physics/Outline.h"
#include "GameServer/Scene/Detail/SceneState.h"

namespace tickroom::detail {
namespace {

Body ToBody(const Transform& at, const Rigidbody* rigidbody) {
    if (!rigidbody) return {.position = at.position, .rotationDegrees = at.rotationDegrees};
    return {rigidbody->isKinematic ? BodyType::Kinematic : BodyType::Dynamic,
            at.position,
            at.rotationDegrees,
            rigidbody->velocity,
            rigidbody->force,
            rigidbody->mass,
            rigidbody->drag,
            rigidbody->restitution,
            rigidbody->gravityScale,
            rigidbody->continuous,
            rigidbody->grounded};
}

Shape ToShape(const BoxCollider& box, const Transform& at) {
    const Vec2 size{box.size.x * std::abs(at.scale.x), box.size.y * std::abs(at.scale.y)};
    return Shape::Box(at.ToOuter(box.offset), size, at.rotationDegrees);
}

Shape ToShape(const CircleCollider& circle, const Transform& at) {
    return Shape::Circle(at.ToOuter(circle.offset),
                         circle.radius * std::max(std::abs(at.scale.x), std::abs(at.scale.y)));
}

std::shared_ptr<const Outline> ToOutline(std::vector<Vec2> points, bool isClosed) {
    return isClosed ? Outline::Polygon(std::move(points)) : Outline::Line(std::move(points));
}

template <typename Component>
Collider ToCollider(const Component& component, const Transform& at, Entity entity) {
    return {ToShape(component, at), component.isTrigger, component.layer, component.mask, entity.ToBits()};
}

}  // namespace

void RequireValid(const Rigidbody& rigidbody) {
    RequireValid(ToBody({}, &rigidbody));
}

void RequireValid(const BoxCollider& collider) {
    RequireValid(ToCollider(collider, {}, {}));
}

void RequireValid(const CircleCollider& collider) {
    RequireValid(ToCollider(collider, {}, {}));
}

void RequireValid(const PolygonCollider& collider) {
    const std::shared_ptr<const Outline> outline = ToOutline(collider.points, collider.isClosed);
    RequireValid(Collider{.shape = outline->At(), .layer = collider.layer});
}

PhysicsBridge::PhysicsBridge(SceneState& scene, const PhysicsSettings& settings)
    : scene_(scene),
      world_(settings),
      transforms_(scene.world),
      rigidbodies_(scene.world),
      boxes_(scene.world),
      circles_(scene.world),
      polygons_(scene.world),
      movers_(scene.world) {}

void PhysicsBridge::NoteMoved(ObjectRecord& record) {
    if (!std::exchange(record.moved, true)) moved_.push_back(record.entity);
}

PhysicsWorld& PhysicsBridge::Current() {
    if (std::exchange(mayHaveChanged_, false)) {
        const auto note = [&](const ObjectLink& link) { NoteMoved(*link.record); };
        // Most of what has changed was written by the last step itself.
        transforms_.Each([&](const ObjectLink& link, const Transform& transform) {
            if (link.isInFamily || link.synced != transform) note(link);
        });
        rigidbodies_.Each(note);
        boxes_.Each(note);
        circles_.Each(note);
        polygons_.Each(note);
    }
    // An exit hook may note more, or come back here and finish the list.
    while (nextMoved_ < moved_.size()) {
        ObjectRecord* record = scene_.objects.Find(moved_[nextMoved_++]);
        if (record && std::exchange(record->moved, false)) Sync(*record);
    }
    moved_.clear();
    nextMoved_ = 0;
    return world_;
}

template <typename T>
const T* PhysicsBridge::Enabled(const ObjectRecord& record) const {
    const T* component = record.active ? scene_.world.TryGet<const T>(record.entity) : nullptr;
    return component && !scene_.world.Has<Disabled<T>>(record.entity) ? component : nullptr;
}

ObjectRecord& PhysicsBridge::HostOf(ObjectRecord& record) const {
    for (ObjectRecord* candidate = &record; record.parent && candidate; candidate = candidate->parent) {
        if (Enabled<Rigidbody>(*candidate)) return *candidate;
    }
    return record;
}

void PhysicsBridge::Sync(ObjectRecord& record) {
    SyncAlone(record);
    if (!record.children.empty()) ForEachOfCopy(record.children, [&](ObjectRecord& child) { Sync(child); });
}

void PhysicsBridge::SyncAlone(ObjectRecord& record) {
    const auto* box = Enabled<BoxCollider>(record);
    const auto* circle = Enabled<CircleCollider>(record);
    const auto* polygon = Enabled<PolygonCollider>(record);
    ObjectRecord* host = box || circle || polygon ? &HostOf(record) : nullptr;

    const std::array formerColliders{record.box, record.circle, record.polygon};
    std::vector<Contact> ended;
    if (!box || host != record.host) DropCollider(record.box, ended);
    if (!circle || host != record.host) DropCollider(record.circle, ended);
    if (!polygon || host != record.host) DropCollider(record.polygon, ended);
    ObjectRecord* formerHost = std::exchange(record.host, host);
    try {
        if (record.body || host == &record || Enabled<Rigidbody>(record)) SyncBody(record);
        if (host && !host->body) SyncBody(*host);
        const Transform at = host ? RelativeToHost(record) : Transform{};
        if (box) SyncCollider(record, record.box, ToCollider(*box, at, record.entity));
        if (circle) SyncCollider(record, record.circle, ToCollider(*circle, at, record.entity));
        if (polygon) SyncPolygon(record, *polygon, at);
        scene_.world.Get<const ObjectLink>(record.entity).synced = scene_.world.Get<const Transform>(record.entity);
    } catch (const Error& error) {
        scene_.log.Error("{}: '{}' ({}): physics keeps its last values: {}", scene_.name, record.name,
                         ToString(record.entity), error.what());
    }
    // Hooks come last, when all is in order.
    for (const Contact& contact : ended) Deliver(ContactPhase::Exit, contact);
    // Exits go to ancestors, and this one may be none any more.
    for (const ColliderId id : formerColliders) {
        if (id && !world_.Has(id) && formerHost != &record) scene_.attachments.CloseContacts(*formerHost, id);
    }
}

// A body stays until its object goes, since descendants may have colliders on it. A static one costs nothing.
void PhysicsBridge::SyncBody(ObjectRecord& record) {
    if (!record.active) {
        if (record.body) world_.SetBody(record.body, {.position = world_.GetBody(record.body).position});
        return;
    }
    const Body body = ToBody(scene_.objects.WorldTransform(record), Enabled<Rigidbody>(record));
    const ObjectLink& link = scene_.world.Get<const ObjectLink>(record.entity);
    if (!record.body) {
        link.body = record.body = world_.AddBody(body);
    } else if (world_.GetBody(record.body) != body) {
        try {
            world_.SetBody(record.body, body);
        } catch (const Error&) {
            // A bad mass must not undo a move.
            Body moved = world_.GetBody(record.body);
            moved.position = body.position;
            world_.SetBody(record.body, moved);
            throw;
        }
    }
}

void PhysicsBridge::SyncCollider(ObjectRecord& record, ColliderId& id, const Collider& wanted) {
    if (!id) {
        id = world_.AddCollider(record.host->body, wanted);
    } else if (world_.GetCollider(id) != wanted) {
        world_.SetCollider(id, wanted);
    }
}

// An outline cannot be scaled, so it is made in the body's own space, and made again only when that gives other points.
void PhysicsBridge::SyncPolygon(ObjectRecord& record, const PolygonCollider& polygon, const Transform& at) {
    std::vector<Vec2> points = polygon.points;
    for (Vec2& point : points) point = at.ToOuter(point);
    const Outline* present = record.polygon ? world_.GetCollider(record.polygon).shape.outline : nullptr;
    const bool isSame = present && present->IsClosed() == polygon.isClosed && present->Points() == points;
    const auto outline = isSame ? present->shared_from_this() : ToOutline(std::move(points), polygon.isClosed);
    SyncCollider(record, record.polygon,
                 {outline->At(), polygon.isTrigger, polygon.layer, polygon.mask, record.entity.ToBits()});
}

void PhysicsBridge::DropCollider(ColliderId& id, std::vector<Contact>& ended) {
    if (!id) return;
    const std::vector<Contact> contacts = world_.ContactsOf(id);
    ended.insert(ended.end(), contacts.begin(), contacts.end());
    world_.RemoveCollider(std::exchange(id, {}));
}

// From the local transforms alone, so that it stays the same to the bit while the host moves.
Transform PhysicsBridge::RelativeToHost(const ObjectRecord& record) const {
    Transform relative;
    for (const ObjectRecord* step = &record; step != record.host; step = step->parent) {
        relative = scene_.world.Get<const Transform>(step->entity).ToOuter(relative);
    }
    return Transform{.scale = scene_.objects.WorldTransform(*record.host).scale}.ToOuter(relative);
}

void PhysicsBridge::Forget(ObjectRecord& record) {
    if (record.body) world_.RemoveBody(std::exchange(record.body, {}));
}

void PhysicsBridge::Step(float seconds) {
    // Also finds what was written through a reference that had been kept.
    mayHaveChanged_ = true;
    const std::span<const ContactEvent> events = Current().Step(seconds, scene_.tasks);
    ReadBack(seconds);
    for (const ContactEvent& event : events) Deliver(event.phase, event.contact);
}

void PhysicsBridge::FindNearest(std::span<NearestQuery> queries) const {
    world_.FindNearest(queries, scene_.tasks);
}

// Only what differs is written, so that a body at rest does not count as changed.
void PhysicsBridge::ReadBack(float seconds) {
    std::vector<std::pair<std::size_t, ObjectRecord*>> nested;
    movers_.Each([&](Entity entity, const ObjectLink& link, const Rigidbody& before, const Transform& at) {
        ObjectRecord& record = *link.record;
        if (!link.body) return;
        const Body& body = world_.GetBody(link.body);
        if (before.velocity != body.velocity || before.grounded != body.grounded || before.force != body.force) {
            Rigidbody& rigidbody = scene_.world.Get<Rigidbody>(entity);
            rigidbody.velocity = body.velocity;
            rigidbody.grounded = body.grounded;
            rigidbody.force = body.force;
        }
        if (link.isInFamily && record.parent) {
            std::size_t depth = 0;
            for (const ObjectRecord* above = record.parent; above; above = above->parent) ++depth;
            nested.emplace_back(depth, &record);
        } else if (at.position != body.position) {
            scene_.world.Get<Transform>(entity).position = link.synced.position = body.position;
        }
    });
    // After their ancestors, which they are relative to.
    std::ranges::stable_sort(nested, {}, [](const auto& entry) { return entry.first; });
    for (const auto& [depth, record] : nested) {
        const Body& body = world_.GetBody(record->body);
        if (body.type == BodyType::Dynamic) {
            scene_.objects.SetWorldPosition(*record, body.position);
        } else if (body.velocity != Vec2{}) {
            // A kinematic one is carried by its parent, and adds its own way to that.
            scene_.objects.SetWorldPosition(*record,
                                            scene_.objects.WorldTransform(*record).position + body.velocity * seconds);
        }
    }
}

// It is asked once for both sides, so that what a bullet hits still hears of it after the bullet has destroyed itself.
void PhysicsBridge::Deliver(ContactPhase phase, const Contact& contact) {
    const auto mayHear = [&](std::uint64_t entity) {
        const auto* link = scene_.world.TryGet<const ObjectLink>(Entity::FromBits(entity));
        return link && link->record && (link->isInFamily || link->record->hearsContacts);
    };
    if (!mayHear(contact.firstUserData) && !mayHear(contact.secondUserData)) return;
    if (phase != ContactPhase::Exit && !(IsCurrent(contact.first) && IsCurrent(contact.second))) return;
    const auto deliverTo = [&](std::uint64_t own, std::uint64_t other, ColliderId ownCollider, ColliderId otherCollider,
                               Vec2 normal) {
        const Collision collision{scene_.HandleOf(Entity::FromBits(other)),
                                  otherCollider,
                                  ownCollider,
                                  contact.touch.point,
                                  normal,
                                  contact.touch.depth};
        // The collider's object hears of it, and so does its Rigidbody's. An exit looks for whoever heard the enter.
        ObjectRecord* record = scene_.objects.Find(Entity::FromBits(own));
        const ObjectRecord* host = record ? record->host : nullptr;
        for (ObjectRecord* hearer = record; hearer; hearer = hearer->parent) {
            if (hearer == record || hearer == host || phase == ContactPhase::Exit) {
                scene_.attachments.Deliver(*hearer, phase, contact.isTrigger, collision);
            }
        }
    };
    deliverTo(contact.firstUserData, contact.secondUserData, contact.first, contact.second, -contact.touch.normal);
    deliverTo(contact.secondUserData, contact.firstUserData, contact.second, contact.first, contact.touch.normal);
}

bool PhysicsBridge::IsCurrent(ColliderId id) const {
    if (!world_.Has(id)) return false;
    const ObjectRecord* record = scene_.objects.Find(Entity::FromBits(world_.GetCollider(id).userData));
    return record && !record->doomed;
}

bool PhysicsBridge::HasWallIn(const Shape& shape, std::uint32_t mask) {
    return std::ranges::any_of(Current().Overlap(shape, {.mask = mask}), [&](const Hit& hit) {
        const ObjectRecord* record = scene_.objects.Find(Entity::FromBits(hit.userData));
        return record && world_.GetBody(record->host->body).type == BodyType::Static;
    });
}

Slide PhysicsBridge::MoveAndSlide(ObjectRecord& record, Vec2 displacement) {
    Current();
    for (const ColliderId id : record.Colliders()) {
        if (!id || world_.GetCollider(id).isTrigger) continue;
        const Collider& own = world_.GetCollider(id);
        const Slide slide = world_.MoveAndSlide(world_.ShapeOf(id), displacement,
                                                {.mask = own.mask, .ignored = record.host->body, .layer = own.layer});
        const GameObject object = scene_.HandleOf(record);
        object.SetPosition(object.Position() + slide.displacement);
        if (const Handle<Rigidbody> rigidbody = object.Get<Rigidbody>()) rigidbody->grounded = slide.grounded;
        return slide;
    }
    throw Error(fmt::format("'{}' needs an active collider that is not a trigger to move and slide", record.name));
}

}  // namespace tickroom::detail
