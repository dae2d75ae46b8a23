#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>

#include "ServerCore/Base/Environment.h"
#include "ServerCore/Base/TokenBucket.h"
#include "ServerCore/Net/ServiceLimits.h"
#include "ServerCore/Net/Session.h"
#include "ServerCore/Net/StreamFilter.h"

namespace tickroom {

class Network;

namespace detail {
class Budget;
class Tariff;
struct Gate;
}  // namespace detail

// Must return a new session each time. A ServerService calls it on an I/O thread, and refuses the peer if it throws.
using SessionFactory = std::function<std::shared_ptr<Session>()>;

// The base of ServerService and ClientService: sessions of one kind, under one set of limits. Its sessions keep it
// alive. Any thread may use it.
class Service : public std::enable_shared_from_this<Service> {
public:
    virtual ~Service() = default;

    // It includes the sessions that are still connecting or closing.
    std::size_t SessionCount() const;

protected:
    Service(Network& network, SessionFactory factory, const ServiceLimits& limits, FilterFactory filterFactory,
            std::shared_ptr<const detail::Gate> gate = nullptr);

    // Counts one more connection with the peer, unless a limit refuses it.
    std::optional<CloseReason> Admit(const NetAddress& peer);
    // For an admitted peer. If the factory fails, it takes the admission back and throws.
    std::shared_ptr<Session> CreateSession(const NetAddress& peer);
    void RecordClose(std::string_view who, CloseReason reason, std::string_view detail, bool isRoutine = false) const;

    Network& GetNetwork() const { return network_; }
    const ServiceLimits& Limits() const { return limits_; }

private:
    friend class Connection;

    void Release(const NetAddress& peer);
    // For a connection that was admitted as a trusted proxy's. It counts the client's even when it returns false,
    // which is for one too many.
    bool AdmitForwarded(const NetAddress& client);
    std::shared_ptr<detail::Budget> OpenBudget(const NetAddress& peer) const;
    void CloseBudget(const std::shared_ptr<detail::Budget>& budget) const;
    bool IsLimitedByAddress(const NetAddress& peer) const;

    Network& network_;
    const Environment env_;
    const SessionFactory factory_;
    const FilterFactory filterFactory_;
    const ServiceLimits limits_;
    const std::shared_ptr<const detail::Gate> gate_;
    const std::shared_ptr<const detail::Tariff> packetTariff_;  // for a gate without budgets
    Counter& bytesReceived_;
    Counter& bytesSent_;

    mutable std::mutex mutex_;  // guards what follows
    mutable TokenBucket loggedRefusals_;
    std::size_t sessions_ = 0;
    std::map<NetAddress, std::size_t> sessionsBySubscriber_;
};

}  // namespace tickroom
