#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <string>

#include "ServerCore/Base/BudgetBook.h"
#include "ServerCore/Net/Proxies.h"
#include "ServerCore/Net/ServerService.h"

// What the engine's own ports use of the network, beyond what a game is offered.
namespace tickroom::detail {

// How many more connections the process has descriptors for. Several ports may share one. Any thread.
class DescriptorQuota {
public:
    explicit DescriptorQuota(std::size_t count) : left_(count) {}

    bool TryTake() {
        std::size_t left = left_;
        while (left > 0 && !left_.compare_exchange_weak(left, left - 1)) {
        }
        return left > 0;
    }

    void GiveBack() { ++left_; }

private:
    std::atomic<std::size_t> left_;
};

// How a port on the open internet treats those who connect. A service that is given none has one that only limits
// packets.
struct Gate {
    // Whether a trusted proxy's connections open with a header of the PROXY protocol. Nobody else's are looked at.
    enum class ProxyProtocol { Off, Optional, Required };

    // Its tariff replaces the packet rate of the service's limits. Without it, each connection starts afresh.
    std::shared_ptr<BudgetBook> budgets;
    std::shared_ptr<DescriptorQuota> descriptors;
    TrustedProxies proxies;
    ProxyProtocol proxyProtocol = ProxyProtocol::Off;
};

// A connection, as the engine's own filters see it. It is for the connection's I/O thread.
class FilterHost {
public:
    virtual const NetAddress& Peer() const = 0;
    virtual const TrustedProxies& Proxies() const = 0;
    // Whether a trusted proxy has named the peer.
    virtual bool IsForwarded() const = 0;
    // False if the peer's address has begun too many just now. The filter is then given no bytes a moment later, and
    // asks again.
    virtual bool MayShakeHands() = 0;
    // These two return false once they have closed the connection, which has gone over a limit.
    virtual bool ChargeFrames(std::size_t count) = 0;
    // The peer is a trusted proxy, and has named its client. From now on that is the peer.
    virtual bool AdoptClient(const NetAddress& client) = 0;
    // Closes it once the filter's answer has been sent, and logs why.
    virtual void Refuse(std::string why) = 0;
    // The peer has only fetched a file. A page fetches dozens, so a close without a fault is not worth a line in the
    // log.
    virtual void NoteFileServed() {}

protected:
    ~FilterHost() = default;
};

class NetAccess {
public:
    // As ServerService::Listen.
    static std::shared_ptr<ServerService> Listen(Network& network, const NetAddress& address, SessionFactory factory,
                                                 const ServiceLimits& limits, FilterFactory filter, Gate gate);

    // On the session's I/O thread. It stays the same from the session's first packet on.
    static const std::shared_ptr<Budget>& BudgetOf(const Session& session);
    // On the session's I/O thread, for a packet that costs more to parse than its size says. False once it has closed
    // the connection, which has gone over its budget.
    static bool ChargeBytes(Session& session, std::size_t count);
    // On the session's I/O thread. Resets the connection now, even one that is waiting for its peer to hang up.
    static void Evict(Session& session);
    // Any thread. The peer has been heard from in another way, so its connection does not count as idle.
    static void NoteActivity(Session& session);
};

}  // namespace tickroom::detail
