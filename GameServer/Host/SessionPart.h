#pragma once

namespace tickroom {

// What a game keeps for each connection. Register the type with Server::AddSessionPart, and reach it in a handler with
// GameSession::Get. It is used on its session's I/O thread alone, and destroyed there when the session disconnects.
class SessionPart {
public:
    SessionPart() = default;
    virtual ~SessionPart() = default;
    SessionPart(const SessionPart&) = delete;
    SessionPart& operator=(const SessionPart&) = delete;
};

}  // namespace tickroom
