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

// A bot that plays as a real client does. It logs in by itself, by default as a guest, and it joins rooms, sends inputs
// and makes calls with the functions of Conversation. Set the `callbacks` that you need in your constructor, and
// override Act and WindDown.
//
// A bot is one connection. When a cluster redirects it, the scenario makes a new bot, the successor, which goes on as
// the same player. The successor gets onJoined. It gets onWelcome only if the first bot had not been welcomed.
class PlayerBot : public Bot, protected Conversation {
public:
    explicit PlayerBot(const BotContext& context, Login login = {.name = "Bot"});

protected:
    // Makes the successor with the scenario's factory. Override it to carry your own members over to the successor.
    virtual std::shared_ptr<PlayerBot> MakeSuccessor();
    // Ends this bot. After the pause the successor logs in at `server`, or at the load test's server if that is null.
    void PassOn(const std::shared_ptr<PlayerBot>& successor, Login login, const Endpoint* server, Duration pause);

    void OnConnected() override { SendHello(login_); }
    void OnGoodbye(Reason /*reason*/, const std::string& text) override { Fail("sent away: " + text); }
    void OnFault(std::string_view what) override { Fail(what); }

private:
    friend class RunnerBot;

    // After a loss, has a successor resume as the client library would. Returns false where the library would give up.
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
