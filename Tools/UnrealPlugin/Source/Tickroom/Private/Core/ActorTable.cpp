#include "Core/ActorTable.h"

#include <cstdint>
#include <string>
#include <utility>

namespace tickroom_unreal {

void ActorTable::SetClasses(ActorClasses classes) {
    classes_ = std::move(classes);
    for (auto& [thing, entry] : entries_) entry.refusedClass = nullptr;
}

void ActorTable::Add(std::uint32_t thing, std::string kind) {
    Remove(thing);
    Entry& entry = entries_[thing];
    entry.kind = std::move(kind);
    Show(thing, entry, 0);
}

void ActorTable::Remove(std::uint32_t thing) {
    if (auto removed = entries_.extract(thing)) DestroyActor(thing, removed.mapped());
}

void ActorTable::Update(float elapsedSeconds) {
    for (auto& [thing, entry] : entries_) Show(thing, entry, elapsedSeconds);
}

ActorTable::Role ActorTable::RoleOf(std::uint32_t thing, const Entry& entry) const {
    if (classes_.own && thing == tickroom_own_thing(&client_)) return {classes_.own, true};
    const auto found = classes_.byKind.find(entry.kind);
    return {found == classes_.byKind.end() ? nullptr : found->second, false};
}

void ActorTable::Show(std::uint32_t thing, Entry& entry, float elapsedSeconds) {
    TickroomPlacement placement{};
    if (!tickroom_placement(&client_, thing, &placement)) return;
    const Vector position{placement.x, placement.y, placement.height};
    entry.meter.Note(position, elapsedSeconds, snapDistance_);
    if (!stage_.IsReady()) return;

    const Pose pose{position, placement.rotation_degrees, entry.meter.Velocity()};
    const Role role = RoleOf(thing, entry);
    if (entry.spawnedAs != role || !stage_.HasActor(thing)) DestroyActor(thing, entry);
    if (!entry.spawnedAs.actorClass) {
        if (!role.actorClass || role.actorClass == entry.refusedClass) return;
        if (!stage_.Spawn(thing, role.actorClass, pose)) {
            entry.refusedClass = role.actorClass;
            return;
        }
        entry.spawnedAs = role;
        entry.awaitsController = role.isOwn;
    }
    stage_.Move(thing, pose);
    // Only once, so that the game may give the controller another pawn for a while.
    if (entry.awaitsController) entry.awaitsController = !stage_.Possess(thing);
}

void ActorTable::DestroyActor(std::uint32_t thing, Entry& entry) {
    if (!entry.spawnedAs.actorClass) return;
    entry.spawnedAs = {};
    stage_.Destroy(thing);
}

}  // namespace tickroom_unreal
