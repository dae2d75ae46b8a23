#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "Core/Stage.h"
#include "Core/VelocityMeter.h"
#include "tickroom.h"

namespace tickroom_unreal {

struct ActorClasses {
    // For the player's own thing, whose actor is possessed. Without it, that thing is shown by its kind.
    ActorClass own = nullptr;
    // A thing of any other kind gets no actor.
    std::map<std::string, ActorClass> byKind{};
};

// Keeps one actor of the right class on the stage for each thing in view. It compares the two in each frame, so an
// actor that has vanished with its level is spawned again in the next.
class ActorTable {
public:
    static constexpr float kDefaultSnapDistance = 400;

    ActorTable(const TickroomClient& client, Stage& stage) : client_(client), stage_(stage) {}

    // It takes effect in the next Update, so an actor may call it while it spawns.
    void SetClasses(ActorClasses classes);
    void SetSnapDistance(float distance) { snapDistance_ = distance; }

    bool Contains(std::uint32_t thing) const { return entries_.contains(thing); }
    // The thing must be in the client's view now.
    void Add(std::uint32_t thing, std::string kind);
    void Remove(std::uint32_t thing);
    void Update(float elapsedSeconds);

private:
    struct Role {
        ActorClass actorClass = nullptr;
        bool isOwn = false;

        bool operator==(const Role&) const = default;
    };

    struct Entry {
        std::string kind;
        VelocityMeter meter;
        // Its class is null while the thing has no actor.
        Role spawnedAs;
        bool awaitsController = false;
        // The engine has refused to spawn this one, and would log the same refusal in each frame.
        ActorClass refusedClass = nullptr;
    };

    Role RoleOf(std::uint32_t thing, const Entry& entry) const;
    void Show(std::uint32_t thing, Entry& entry, float elapsedSeconds);
    void DestroyActor(std::uint32_t thing, Entry& entry);

    const TickroomClient& client_;
    Stage& stage_;
    ActorClasses classes_;
    float snapDistance_ = kDefaultSnapDistance;
    std::map<std::uint32_t, Entry> entries_;
};

}  // namespace tickroom_unreal
