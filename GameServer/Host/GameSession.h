#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <typeinfo>
#include <vector>

#include "GameServer/Host/SessionPart.h"
#include "Protocol/Messages.h"
#include "ServerCore/Net/PacketSession.h"

namespace tickroom {

class Server;

namespace detail {
class SessionLink;
}

// One client's connection to a Server. Every handler is given its session, and runs on that session's I/O thread. A
// player who reconnects gets a new session.
class GameSession final : public PacketSession {
public:
    // Makes the packet in which this kind of client is shown a line of text.
    using NoticeEncoder = SendBuffer (*)(std::string_view text);

    explicit GameSession(Server& server) : server_(server) {}

    Server& GetServer() const { return server_; }

    // Gives one of the session's parts, which is made on first use. Call it only on the session's I/O thread, as in a
    // handler. Throws Error if the type was not given to Server::AddSessionPart.
    template <class Part>
    Part& Get() {
        return static_cast<Part&>(GetPart(typeid(Part)));
    }

    // Any thread may call the rest. A session that opened with a hello has an encoder already.
    void SetNoticeEncoder(NoticeEncoder encoder) { noticeEncoder_ = encoder; }
    // Shows the client a line of text. It does nothing if the session has no encoder.
    void Notify(std::string_view text);
    // These two close the session. The client is told the reason first.
    void Kick(std::string_view reason) { Dismiss(Reason::Kicked, reason); }
    void Dismiss(Reason reason, std::string_view text);

private:
    friend class EngineServerHandler;
    friend class Player;

    struct Slot {
        const std::type_info* type;
        std::unique_ptr<SessionPart> part;
    };

    void UseEnginePackets();
    SessionPart& GetPart(const std::type_info& type);

    void OnConnected() override;
    void SendLastWords(CloseReason reason, std::string_view detail) override;
    void OnPrefetch() const override;
    void OnPacket(std::uint16_t id, ConstBytes body) override;
    void OnEnqueued(std::span<const SendBuffer> buffers) override;
    void OnDisconnected(CloseReason reason, std::string_view detail) override;

    Server& server_;
    detail::SessionLink* link_ = nullptr;  // The Player's, so that an input need not look for that part.
    std::atomic<NoticeEncoder> noticeEncoder_ = nullptr;
    std::atomic<bool> usesEnginePackets_ = false;
    bool wasDropped_ = false;  // By the network, and not by either end's choice.
    std::vector<Slot> parts_;
};

}  // namespace tickroom
