#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "ServerCore/Net/Service.h"

namespace tickroom {

class Listener;
enum class NativeSocket : std::intptr_t;

// Accepts connections on one address, until StopAccepting or until its Network stops.
class ServerService final : public Service {
public:
    // Opens the port. Peers can connect as soon as it returns, and are served once the Network has started. It waits up
    // to a second for a port that is in use, as after a restart, and throws Error when it cannot listen there.
    // The factory makes a session for each connection. For TLS, pass MakeTlsServer as the filter.
    static std::shared_ptr<ServerService> Listen(Network& network, const NetAddress& address, SessionFactory factory,
                                                 const ServiceLimits& limits = {}, FilterFactory filter = {});

    // Where it listens. If you asked for port 0, this has the port that the system chose.
    const NetAddress& Address() const { return address_; }

    // Closes the port. The sessions that exist go on.
    void StopAccepting();

private:
    friend class Listener;
    friend class detail::NetAccess;
    ServerService(Network& network, SessionFactory factory, const ServiceLimits& limits, FilterFactory filter,
                  std::shared_ptr<const detail::Gate> gate)
        : Service(network, std::move(factory), limits, std::move(filter), std::move(gate)) {}

    // False when the peer is refused, and the socket is still the caller's.
    bool Accept(NativeSocket socket, const NetAddress& peer);

    NetAddress address_;
    std::weak_ptr<Listener> listener_;
};

}  // namespace tickroom
