#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "GameServer/Host/SessionPart.h"
#include "Protocol/Messages.h"

namespace tickroom {

class GameSession;

namespace detail {
class SessionLink;
}

// The player behind a session that opened with a hello. A handler reaches it with session.Get<Player>(). It is
// destroyed with the session's other parts, so keep the PlayerId if you need the player later.
class Player final : public SessionPart {
public:
    explicit Player(GameSession& session) : session_(session) {}
    ~Player() override;

    // 0 until the server has welcomed the player. The id changes once more if a guest becomes an account.
    PlayerId Id() const;

    // Begin with this in a handler that is only for players. Before the welcome it returns false, and tells the client
    // why.
    bool RequireLogin() { return RequireWelcome(0); }

    // Hands a Protobuf message to RoomType::OnMessage or OnPost of the player's room, before its next tick. A replay
    // records the message. Returns false if the player is not logged in, or has 256 KiB of messages waiting. The
    // message is dropped if the player is in no room.
    template <typename Message>
    bool PostToRoom(const Message& message) {
        return PostToRoom(std::string(message.GetTypeName()), message.SerializeAsString());
    }

private:
    friend class EngineServerHandler;

    bool PostToRoom(std::string type, std::string bytes);
    // These return false, with the client told, if it has sent no hello, has had no welcome, or is asking too fast.
    bool RequireHello();
    bool RequireWelcome(std::uint32_t request);
    bool AdmitRequest(std::uint32_t request);

    GameSession& session_;
    std::shared_ptr<detail::SessionLink> link_;  // Null until the hello.
};

}  // namespace tickroom
