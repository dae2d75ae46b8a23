#include "Tools/DummyClient/PlayerBot.h"

#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "ServerCore/Base/Error.h"
#include "Tools/Client/Reconnector.h"
#include "Tools/Client/SnapshotReceiver.h"
#include "Tools/DummyClient/BotCarrier.h"

namespace tickroom {

PlayerBot::PlayerBot(const BotContext& context, Login login) : Bot(context), login_(std::move(login)) {
    if (!context.wiring) return;
    detail::SnapshotReceiver& snapshots = detail::SnapshotReceiver::Of(*this);
    keepsThings_ = context.index % context.wiring->decodersInterval == 0;
    snapshots.skipsThings = !keepsThings_;
    if (!context.wiring->cipher) return;
    snapshots.carrier = std::make_unique<detail::BotCarrier>(
        *this, Context(), [&snapshots](ConstBytes datagram) { snapshots.OnDatagram(datagram); });
}

void PlayerBot::TendLane() {
    detail::SnapshotReceiver::Of(*this).Tend();
}

std::shared_ptr<PlayerBot> PlayerBot::MakeSuccessor() {
    return std::dynamic_pointer_cast<PlayerBot>(Context().makeBot(Context()));
}

void PlayerBot::PassOn(const std::shared_ptr<PlayerBot>& successor, Login login, const Endpoint* server,
                       Duration pause) {
    successor->login_ = std::move(login);
    try {
        HandOver(successor, pause, server ? std::optional(Context().resolve(*server)) : std::nullopt);
    } catch (const Error& error) {
        Fail(error.what());
    }
}

// For the end of this bot's connection. The load test's own server is the one without a host.
detail::Reconnector& PlayerBot::UpdatedReconnector() {
    if (!reconnector_) reconnector_ = std::make_shared<detail::Reconnector>(Endpoint{}, login_, kPatience);
    if (Conversation::Id() != 0) reconnector_->OnWelcome(ResumeToken(), KnownServers());
    return *reconnector_;
}

void PlayerBot::OnRedirect(const Endpoint& server, const std::string& ticket) {
    if (const auto next = UpdatedReconnector().OnRedirect(server, ticket)) {
        Follow(next->server, next->login, next->pause, next->isWelcomeQuiet);
    } else {
        OnGoodbye(Reason::Busy, "the servers keep sending this client on");
    }
}

bool PlayerBot::Resume(Reason reason) {
    const auto next = UpdatedReconnector().OnLoss(reason, Now());
    if (next) Follow(next->server, next->login, next->pause, next->isWelcomeQuiet);
    return next.has_value();
}

void PlayerBot::Follow(const Endpoint& server, Login login, Duration pause, bool isWelcomeQuiet) {
    const std::shared_ptr<PlayerBot> successor = MakeSuccessor();
    if (!successor) {
        Fail("the scenario made another kind of bot to follow a redirect");
        return;
    }
    successor->reconnector_ = reconnector_;
    successor->KeepWelcomeQuiet(isWelcomeQuiet);
    PassOn(successor, std::move(login), server.host.empty() ? nullptr : &server, pause);
}

}  // namespace tickroom
