#include "ServerCore/Net/Service.h"

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>

#include "ServerCore/Base/Error.h"
#include "ServerCore/Net/Gate.h"
#include "ServerCore/Net/Network.h"

namespace tickroom {
namespace {

// Refused connections can come far faster than a log should grow. All are counted.
constexpr double kLoggedRefusalsPerSecond = 10;
constexpr double kLoggedRefusalBurst = 100;

std::shared_ptr<const detail::Tariff> PacketTariffOf(Counters& counters, const ServiceLimits& limits) {
    auto tariff = std::make_shared<detail::Tariff>(counters, 0);
    const detail::Rate rate{static_cast<double>(limits.packetsPerSecond), static_cast<double>(limits.packetBurst)};
    tariff->LimitClients(detail::Cost::Packets, rate, {}, "packets.too_fast");
    return tariff;
}

}  // namespace

Service::Service(Network& network, SessionFactory factory, const ServiceLimits& limits, FilterFactory filterFactory,
                 std::shared_ptr<const detail::Gate> gate)
    : network_(network),
      env_(network.Env()),
      factory_(std::move(factory)),
      filterFactory_(std::move(filterFactory)),
      limits_(limits),
      gate_(gate ? std::move(gate) : std::make_shared<detail::Gate>()),
      packetTariff_(PacketTariffOf(env_.counters, limits)),
      bytesReceived_(env_.counters["bytes.received"]),
      bytesSent_(env_.counters["bytes.sent"]),
      loggedRefusals_(kLoggedRefusalsPerSecond, kLoggedRefusalBurst, env_.clock.Now()) {}

std::size_t Service::SessionCount() const {
    const std::lock_guard lock(mutex_);
    return sessions_;
}

std::optional<CloseReason> Service::Admit(const NetAddress& peer) {
    const std::lock_guard lock(mutex_);
    if (sessions_ >= limits_.maxConnections) return CloseReason::ServerFull;
    const auto fromSubscriber = sessionsBySubscriber_.find(peer.Subscriber());
    if (IsLimitedByAddress(peer) && fromSubscriber != sessionsBySubscriber_.end() &&
        fromSubscriber->second >= limits_.maxConnectionsPerAddress) {
        return CloseReason::TooManyFromPeer;
    }
    if (gate_->descriptors && !gate_->descriptors->TryTake()) return CloseReason::ServerFull;
    if (IsLimitedByAddress(peer)) ++sessionsBySubscriber_[peer.Subscriber()];
    ++sessions_;
    return std::nullopt;
}

bool Service::AdmitForwarded(const NetAddress& client) {
    const std::lock_guard lock(mutex_);
    return !IsLimitedByAddress(client) ||
           ++sessionsBySubscriber_[client.Subscriber()] <= limits_.maxConnectionsPerAddress;
}

void Service::Release(const NetAddress& peer) {
    const std::lock_guard lock(mutex_);
    --sessions_;
    if (gate_->descriptors) gate_->descriptors->GiveBack();
    if (IsLimitedByAddress(peer) && --sessionsBySubscriber_[peer.Subscriber()] == 0) {
        sessionsBySubscriber_.erase(peer.Subscriber());
    }
}

bool Service::IsLimitedByAddress(const NetAddress& peer) const {
    return limits_.maxConnectionsPerAddress != 0 && !peer.IsLoopback() && !gate_->proxies.Contains(peer);
}

std::shared_ptr<detail::Budget> Service::OpenBudget(const NetAddress& peer) const {
    if (!gate_->budgets) return std::make_shared<detail::Budget>(packetTariff_);
    return gate_->budgets->Open(peer, gate_->proxies.Contains(peer));
}

void Service::CloseBudget(const std::shared_ptr<detail::Budget>& budget) const {
    if (gate_->budgets) gate_->budgets->Close(budget);
}

std::shared_ptr<Session> Service::CreateSession(const NetAddress& peer) {
    try {
        std::shared_ptr<Session> session = factory_();
        if (!session) throw Error("the session factory returned null");
        if (session->connection_) throw Error("the session factory returned a session that has been used before");
        return session;
    } catch (...) {
        Release(peer);
        throw;
    }
}

void Service::RecordClose(std::string_view who, CloseReason reason, std::string_view detail, bool isRoutine) const {
    env_.counters[fmt::format("closes.{}", ToString(reason))].Add();
    if (isRoutine) return env_.log.Debug("{} closed: {}", who, ToString(reason));
    if (reason == CloseReason::ServerFull || reason == CloseReason::TooManyFromPeer) {
        const std::lock_guard lock(mutex_);
        if (!loggedRefusals_.TryTake(env_.clock.Now())) return;
    }
    env_.log.Info("{} closed: {}{}{}", who, ToString(reason), detail.empty() ? "" : ": ", detail);
}

}  // namespace tickroom
