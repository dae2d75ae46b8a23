#include "GameServer/Physics/PhysicsWorld.h"

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "GameServer/Physics/Detail/Stepper.h"

namespace tickroom {

PhysicsWorld::PhysicsWorld(const PhysicsSettings& settings)
    : store_(std::make_unique<detail::BodyStore>()), stepper_(std::make_unique<detail::Stepper>(*store_, settings_)) {
    SetSettings(settings);
}

PhysicsWorld::~PhysicsWorld() = default;

void PhysicsWorld::SetSettings(const PhysicsSettings& settings) {
    RequireValid(settings.gravity, "gravity");
    RequireBetween(settings.contactSkin, 1e-6F, 1000, "the contact skin");
    RequireBetween(static_cast<float>(settings.solverIterations), 1, 100, "the number of solver iterations");
    settings_ = settings;
    store_->Index().SetMargin(settings.contactSkin);
}

BodyId PhysicsWorld::AddBody(const Body& body) {
    RequireValid(body);
    return store_->AddBody(body);
}

void PhysicsWorld::RemoveBody(BodyId id) {
    store_->RemoveBody(store_->SlotOf(id));
}

const Body& PhysicsWorld::GetBody(BodyId id) const {
    return store_->BodyAt(store_->SlotOf(id)).body;
}

void PhysicsWorld::SetBody(BodyId id, const Body& body) {
    RequireValid(body);
    store_->SetBody(store_->SlotOf(id), body);
}

void PhysicsWorld::AddForce(BodyId id, Vec2 force) {
    Body body = GetBody(id);
    body.force += force;
    RequireValid(body);
    if (body.type == BodyType::Dynamic) SetBody(id, body);
}

void PhysicsWorld::AddImpulse(BodyId id, Vec2 impulse) {
    Body body = GetBody(id);
    body.velocity += impulse / body.mass;
    RequireValid(body);
    if (body.type == BodyType::Dynamic) SetBody(id, body);
}

ColliderId PhysicsWorld::AddCollider(BodyId body, const Collider& collider) {
    RequireValid(collider);
    return store_->AddCollider(store_->SlotOf(body), collider);
}

void PhysicsWorld::RemoveCollider(ColliderId id) {
    store_->RemoveCollider(store_->SlotOf(id));
}

bool PhysicsWorld::Has(ColliderId id) const {
    return store_->Holds(id);
}

const Collider& PhysicsWorld::GetCollider(ColliderId id) const {
    return store_->ColliderAt(store_->SlotOf(id)).collider;
}

void PhysicsWorld::SetCollider(ColliderId id, const Collider& collider) {
    RequireValid(collider);
    store_->SetCollider(store_->SlotOf(id), collider);
}

const Shape& PhysicsWorld::ShapeOf(ColliderId id) const {
    return store_->ColliderAt(store_->SlotOf(id)).placed;
}

std::vector<Wall> PhysicsWorld::Walls() const {
    return store_->Walls();
}

std::uint64_t PhysicsWorld::WallRevision() const {
    return store_->WallRevision();
}

std::span<const ContactEvent> PhysicsWorld::Step(float seconds) {
    detail::TaskRunner alone;
    return Step(seconds, alone);
}

std::span<const ContactEvent> PhysicsWorld::Step(float seconds, detail::TaskRunner& tasks) {
    RequireBetween(seconds, 0, 10, "a step's seconds");
    return stepper_->Step(seconds, tasks);
}

std::span<const Contact> PhysicsWorld::Contacts() const {
    return stepper_->Contacts();
}

void PhysicsWorld::RestoreContacts(std::span<const Contact> contacts) {
    stepper_->Restore(contacts);
}

std::vector<Contact> PhysicsWorld::ContactsOf(ColliderId id) const {
    std::vector<Contact> contacts;
    if (!stepper_->HasContacts(store_->SlotOf(id))) return contacts;
    for (const Contact& contact : stepper_->Contacts()) {
        if (contact.first == id || contact.second == id) contacts.push_back(contact);
    }
    return contacts;
}

}  // namespace tickroom
