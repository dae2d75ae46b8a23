#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "Tools/Client/Conversation.h"
#include "Tools/DummyClient/Bot.h"

namespace tickroom {

namespace detail {
class Reconnector;
}

// A bot that logs in with the engine's hello. Set the callbacks that it needs in its constructor.
//
// A bot is one connection. When a cluster sends it to another server, a new one from its scenario goes on as the same
// player: it gets onJoined, and gets onWelcome only if the first had none.
class PlayerBot : public Bot, protected Conversation {
public:
    explicit PlayerBot(const BotContext& context, Login login = {.name = "Bot"});

protected:
    // For a bot that has more to carry over than its player.
    virtual std::shared_ptr<PlayerBot> MakeSuccessor();
    // Has the successor log in at that server, or else at the load test's own.
    void PassOn(const std::shared_ptr<PlayerBot>& successor, Login login, const Endpoint* server, Duration pause);

    void OnConnected() override { SendHello(login_); }
    void OnGoodbye(Reason /*reason*/, const std::string& text) override { Fail("sent away: " + text); }
    void OnFault(std::string_view what) override { Fail(what); }

private:
    friend class RunnerBot;

    // After a loss, has a successor resume as the client library would. False if that would give up.
    bool Resume(Reason reason);
    detail::Reconnector& UpdatedReconnector();
    void Follow(const Endpoint& server, Login login, Duration pause, bool isWelcomeQuiet);

    void TendLane() final;
    bool TookSnapshotFromLane() const final { return IsOnUdp(); }
    void OnMessage(std::uint16_t id, ConstBytes body) final { Receive(id, body); }
    void Transmit(const SendBuffer& frame) final { Send(frame); }
    void OnRedirect(const Endpoint& server, const std::string& ticket) final;

    Login login_;
    // It passes from each bot to its successor.
    std::shared_ptr<detail::Reconnector> reconnector_;
};

}  // namespace tickroom
