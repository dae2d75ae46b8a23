#pragma once

#include <cstdint>
#include <span>

#include "Core/Record.h"
#include "tickroom.h"

namespace tickroom_unreal {

// Hears a session's events, inside its Poll. Texts are UTF-8 and never null. What a function is given lasts until the
// next poll.
class Listener {
public:
    virtual ~Listener() = default;

    virtual void OnWelcome() = 0;
    virtual void OnReconnecting(const char* why) = 0;
    virtual void OnDisconnected(std::int32_t reason, const char* text) = 0;

    // The request is 0 for what the server began, and for what has no number.
    virtual void OnJoined(std::uint32_t request, const TickroomRoom& room) = 0;
    virtual void OnLeftRoom(const char* text) = 0;
    virtual void OnRefused(std::uint32_t request, std::int32_t reason, const char* text) = 0;
    virtual void OnReply(std::uint32_t request, std::span<const std::uint8_t> bytes) = 0;

    // Each thing that enters also leaves. Its actor, if it gets one, exists during both.
    virtual void OnThingEntered(std::uint32_t thing, const char* kind) = 0;
    virtual void OnThingLeft(std::uint32_t thing, const char* kind) = 0;
    virtual void OnRows(std::uint32_t thing, const char* name) = 0;
    virtual void OnGameEvent(const char* name, const Record& fields) = 0;

    virtual void OnChat(std::int32_t scope, const TickroomPlayer& from, const char* to, const char* text) = 0;
    virtual void OnParty(std::span<const TickroomPlayer> members, std::span<const TickroomPlayer> invitedBy,
                         const char* queue) = 0;
    virtual void OnPacket(std::uint32_t id, std::span<const std::uint8_t> bytes) = 0;
};

}  // namespace tickroom_unreal
