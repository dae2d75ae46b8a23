#include "ServerCore/Net/Listener.h"

#include <chrono>
#include <memory>
#include <system_error>
#include <utility>

#include "ServerCore/Base/Error.h"
#include "ServerCore/Net/BindWhenFree.h"
#include "ServerCore/Net/Network.h"
#include "ServerCore/Net/ServerService.h"

namespace tickroom {
namespace {

constexpr Duration kWarningPeriod = std::chrono::seconds(10);

}  // namespace

Listener::Listener(Network& network, const NetAddress& address, std::shared_ptr<ServerService> service)
    : env_(network.Env()), loop_(network.NextLoop()), service_(std::move(service)) {
    try {
        listening_ = BindWhenFree([&] { return loop_.Core().Listen(address); });
    } catch (const std::system_error& error) {
        throw Error(fmt::format("cannot listen at {}: {}", address.ToString(), error.code().message()));
    }
}

void Listener::Start() {
    if (loop_.Post([self = shared_from_this()] { self->Adopt(); })) return;
    loop_.Core().Discard(listening_.socket);
    throw Error(fmt::format("cannot listen at {}: the network has stopped", Address().ToString()));
}

void Listener::Stop() {
    if (loop_.Schedule(shared_from_this())) loop_.Wake();
}

void Listener::Adopt() {
    TICKROOM_ASSERT(loop_.IsCurrent());
    try {
        acceptor_ = &loop_.Core().AdoptListener(listening_.socket, shared_from_this());
    } catch (const std::system_error& error) {
        env_.log.Error("cannot accept at {}: {}", Address().ToString(), error.code().message());
        return;
    }
    acceptor_->Start();
    loop_.Join(*this);
}

void Listener::Close() {
    if (acceptor_) std::exchange(acceptor_, nullptr)->Close();
}

void Listener::OnAccepted(NativeSocket socket, const NetAddress& peer) {
    if (!service_->Accept(socket, peer)) loop_.Core().Discard(socket);
}

// The peers wait in the system's backlog meanwhile. Trying again at once would spin.
void Listener::OnAcceptFailed(std::error_code error) {
    resting_ = true;
    env_.counters["accepts.failed"].Add();
    const TimePoint now = env_.clock.Now();
    if (now < quietUntil_) return;
    quietUntil_ = now + kWarningPeriod;
    env_.log.Warning("cannot accept at {} for now: {}", Address().ToString(), error.message());
}

void Listener::OnSweep(TimePoint /*now*/) {
    if (acceptor_ && std::exchange(resting_, false)) acceptor_->Start();
}

void Listener::OnClosed() {
    loop_.Leave(*this);
}

}  // namespace tickroom
