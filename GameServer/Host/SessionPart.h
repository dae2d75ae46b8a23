#pragma once

namespace tickroom {

// The base class of what a game keeps for each session. Register your type with Server::AddSessionPart, and reach it in
// a handler with GameSession::Get. A part is used only on its session's I/O thread. It is destroyed there when the
// session disconnects, so it does not outlast a resume. Its destructor must not throw.
class SessionPart {
public:
    SessionPart() = default;
    virtual ~SessionPart() = default;
    SessionPart(const SessionPart&) = delete;
    SessionPart& operator=(const SessionPart&) = delete;
};

}  // namespace tickroom
