#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "GameServer/Scene/Scene.h"

namespace tickroom {

// Component: the room remembers where this object has been, so that a shot meets it where the shooter saw it.
class Rewindable {
public:
    static constexpr std::uint64_t kTicks = 32;

    struct Place {
        Vec2 position;
        float rotationDegrees = 0;
    };

    // For the room's own use, after each tick.
    void Remember(std::uint64_t tick, const Place& place);
    // Where the object was at that tick, interpolated for a fraction of a tick. Nothing if it was not there yet.
    std::optional<Place> PlaceAt(double tick) const;

private:
    std::uint64_t firstTick_ = 0;
    std::uint64_t lastTick_ = 0;
    std::array<Place, kTicks> places_;
};

// Casts with lag compensation. They are like the scene's casts, but meet the solid colliders of Rewindable objects
// where the shooter's player saw them. PlayerInput::lagTicks of the shooter says how long ago that was. Everything else
// is where it is now. The shooter's own colliders are left out.
std::optional<SceneHit> RaycastAsSeenBy(GameObject shooter, Vec2 origin, Vec2 direction, float maxDistance,
                                        std::uint32_t mask = kAllLayers);
std::optional<SceneHit> ShapeCastAsSeenBy(GameObject shooter, const Shape& shape, Vec2 displacement,
                                          std::uint32_t mask = kAllLayers);

}  // namespace tickroom
