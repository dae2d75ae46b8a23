#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <memory>
#include <string>

#include "GameServer/Admin/AdminConsole.h"
#include "GameServer/Admin/AdminView.h"
#include "ServerCore/Net/Network.h"
#include "ServerCore/Net/ServerService.h"

namespace tickroom::detail {

// The operator's HTTP port. It has an I/O thread and counters of its own, so it neither waits behind players nor counts
// as one. Connections that only hang about cannot fill it: new ones push the oldest out.
class AdminPort {
public:
    AdminPort(AdminView view, AdminConsole& console, Backend backend, std::string token, std::size_t maxConnections);

    // Throws Error, and may then be tried with another address.
    void Listen(const NetAddress& address);
    void Start() { network_.Start(); }
    void Stop() { network_.Stop(std::chrono::milliseconds(200)); }
    const NetAddress& Address() const { return service_->Address(); }

private:
    class AdminSession;

    void MakeRoomFor(std::weak_ptr<AdminSession> newcomer);

    const AdminView view_;
    AdminConsole& console_;
    const std::string token_;
    const std::size_t maxConnections_;
    // Oldest first. It belongs to the port's I/O thread.
    std::deque<std::weak_ptr<AdminSession>> sessions_;
    SilentLogger log_;
    Counters counters_;
    Network network_;
    std::shared_ptr<ServerService> service_;
};

// From the file if one is named. Otherwise from admin.token in the data directory, which is made at the first start.
// Throws Error.
std::string ReadAdminToken(const std::string& tokenFile, const std::string& dataDir);

}  // namespace tickroom::detail
