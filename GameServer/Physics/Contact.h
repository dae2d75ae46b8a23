#pragma once

#include <cstdint>

#include "GameServer/Physics/Body.h"
#include "GameServer/Physics/Collide.h"

namespace tickroom {

// Two colliders that touch.
struct Contact {
    // The first has the lower slot.
    ColliderId first;
    ColliderId second;
    std::uint64_t firstUserData = 0;
    std::uint64_t secondUserData = 0;
    bool isTrigger = false;
    // The overlap as the step found it, before it pushed the colliders apart. The depth is never negative.
    Touch touch;
};

enum class ContactPhase : std::uint8_t { Enter, Stay, Exit };

// Says that a contact has begun, goes on or has ended in a step. An Exit has the contact as it last was, and its
// colliders may since have been removed.
struct ContactEvent {
    ContactPhase phase = ContactPhase::Enter;
    Contact contact;
};

}  // namespace tickroom
