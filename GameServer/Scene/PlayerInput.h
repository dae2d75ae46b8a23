#pragma once

#include <cmath>
#include <cstdint>

#include "GameServer/Physics/Vec2.h"

namespace tickroom {

// Component: what the player who steers this object is doing. Buttons are bits of your choosing.
struct PlayerInput {
    // The direction and strength of the player's stick. Its length is at most 1.
    Vec2 move;
    float aimDegrees = 0;
    std::uint32_t held = 0;
    // The buttons that went down or up since the last tick, so that a tap between two ticks is not lost. The scene
    // clears both after each tick.
    std::uint32_t pressed = 0;
    std::uint32_t released = 0;
    // How far behind the last finished tick the player's picture was, up to the room's limit.
    float lagTicks = 0;

    // Takes a client's values as they come: what is too long is cut, and what is not finite is ignored.
    void Apply(Vec2 newMove, float newAimDegrees, std::uint32_t buttons) {
        if (IsFinite(newMove)) move = Dot(newMove, newMove) > 1 ? Normalized(newMove) : newMove;
        if (std::isfinite(newAimDegrees)) aimDegrees = std::fmod(newAimDegrees, 360.0F);
        pressed |= buttons & ~held;
        released |= held & ~buttons;
        held = buttons;
    }

    bool IsHeld(std::uint32_t button) const { return (held & button) != 0; }
    bool WasPressed(std::uint32_t button) const { return (pressed & button) != 0; }
    bool WasReleased(std::uint32_t button) const { return (released & button) != 0; }
};

}  // namespace tickroom
