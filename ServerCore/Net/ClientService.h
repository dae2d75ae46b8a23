#pragma once

#include <memory>

#include "ServerCore/Net/Service.h"

namespace tickroom {

// Makes outgoing connections, with a session from its factory for each.
class ClientService final : public Service {
public:
    // For TLS, pass MakeTlsClient as the filter.
    static std::shared_ptr<ClientService> Create(Network& network, SessionFactory factory,
                                                 const ServiceLimits& limits = ServiceLimits::ForClients(),
                                                 FilterFactory filter = {});

    // Calls the factory on this thread, and returns the session at once. Later the session gets OnConnected, or else
    // OnDisconnected with ConnectFailed. What you send before then waits. Throws Error at the limit on connections.
    std::shared_ptr<Session> Connect(const NetAddress& address);

private:
    using Service::Service;
};

}  // namespace tickroom
