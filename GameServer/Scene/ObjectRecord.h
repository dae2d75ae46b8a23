#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <typeinfo>
#include <utility>
#include <vector>

#include "GameServer/Scene/SceneRegistry.h"

namespace tickroom::detail {

struct ObjectRecord;

// A script, or a component that was added through its object.
struct Attachment {
    struct OpenContact {
        Collision collision;
        bool isTrigger;
    };

    ObjectRecord* owner = nullptr;
    const std::type_info* type = nullptr;
    std::unique_ptr<Script> script;
    const ComponentOps* ops = nullptr;
    const UntypedHooks* hooks = nullptr;

    bool enabled = true;
    bool live = false;  // It has had an OnEnable and no OnDisable since.
    bool awake = false;
    bool started = false;
    bool leaving = false;
    bool gone = false;

    // Those that it has had an Enter for, by its own collider and the other.
    std::map<std::pair<ColliderId, ColliderId>, OpenContact> contacts;
};

using InvokeKey = std::pair<Duration, std::uint64_t>;  // When it is due, and its number.

// What makes an entity a game object. It stays in place, and lasts to the end of the tick in which its entity goes, so
// the scene can hold it across any hook.
struct ObjectRecord {
    // What a tick reads of every object comes first, to share a cache line.
    Entity entity;
    ObjectRecord* parent = nullptr;
    ObjectRecord* host = nullptr;  // Whose body its colliders are on.
    ColliderId box;
    ColliderId circle;
    ColliderId polygon;
    BodyId body;

    bool activeSelf = true;
    bool assembling = false;
    bool active = true;
    bool kept = false;
    bool doomed = false;
    bool dying = false;  // Its last hooks have begun.
    bool moved = false;  // Physics has yet to hear of it.
    bool hearsContacts = false;

    std::vector<std::pair<Script*, Attachment*>> scripts;  // So that finding one fetches no component's attachment.
    std::vector<ObjectRecord*> children;
    std::uint64_t serial = 0;
    std::string name;
    std::string tag;
    // Those that are gone stay in the list until no loop can be walking it.
    std::vector<std::unique_ptr<Attachment>> attachments;
    std::vector<InvokeKey> invokes;

    // In the order of Shape::Kind.
    std::array<ColliderId, 3> Colliders() const { return {circle, box, polygon}; }
};

// The component by which an entity has its record. The rest spares a pass over all objects from fetching each record.
struct ObjectLink {
    std::unique_ptr<ObjectRecord> record;
    // Once it has had a parent or a child.
    mutable bool isInFamily = false;
    // For one that is in none: its body, and the transform that physics has for it.
    mutable BodyId body;
    mutable Transform synced;
};

// Walks a list that the function may add to or take from.
template <typename List, typename Function>
void ForEachOfCopy(const List& list, Function function) {
    for (const auto& entry : List(list)) function(*entry);
}

}  // namespace tickroom::detail
