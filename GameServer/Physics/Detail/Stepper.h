#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "GameServer/Physics/Contact.h"
#include "GameServer/Physics/Detail/ContactSolver.h"
#include "GameServer/Physics/PhysicsSettings.h"

namespace tickroom::detail {

// Advances a store by one step, and remembers which colliders touch.
class Stepper {
public:
    Stepper(BodyStore& store, const PhysicsSettings& settings) : store_(store), settings_(settings), solver_(store) {}

    std::span<const ContactEvent> Step(float seconds, TaskRunner& tasks);

    std::span<const Contact> Contacts() const { return contacts_; }
    void Restore(std::span<const Contact> contacts);
    bool HasContacts(std::uint32_t collider) const {
        return collider < touchedAt_.size() && touchedAt_[collider] == steps_;
    }

private:
    // A continuous body's way in this step: as planned until it has been swept, and then as it went.
    struct Journey {
        Vec2 start;
        Vec2 travel;
    };
    // What is left of a sweep, and the share of the step that it takes.
    struct Leg {
        Vec2 displacement;
        float share;
    };

    void Accelerate(float seconds);
    void HoldRestingBodies();
    void Move(float seconds);
    void Sweep(std::uint32_t slot, float seconds);
    void NoteCrossings(std::uint32_t collider, const Leg& leg, float fraction);
    void FindContacts(TaskRunner& tasks);
    void NoteTouched(const Contact& contact);
    void Resolve();
    void Report();

    bool Meet(const ColliderRecord& first, const ColliderRecord& second) const;
    bool MeetOnTheWay(const ColliderRecord& ours, const Leg& leg, const ColliderRecord& other) const;
    std::optional<Touch> TouchOf(const ColliderRecord& first, const ColliderRecord& second) const;
    Contact MakeContact(std::uint32_t first, std::uint32_t second, Touch touch) const;

    BodyStore& store_;
    const PhysicsSettings& settings_;
    ContactSolver solver_;
    float slowestBounce_ = 0;
    std::uint64_t steps_ = 0;
    std::vector<std::uint64_t> touchedAt_;  // For each collider, the last step in which it had a contact.

    // All three are in the order of their slots by the end of a step.
    std::vector<Contact> contacts_;
    std::vector<Contact> previous_;
    std::vector<Contact> crossed_;  // What continuous bodies met on their way.

    std::vector<std::uint32_t> continuous_;
    std::vector<Journey> journeys_;  // By body.
    std::vector<SlotPair> pairs_;
    std::vector<std::vector<Contact>> contactsOfParts_;  // But for the first.
    std::vector<ContactEvent> events_;
};

}  // namespace tickroom::detail
