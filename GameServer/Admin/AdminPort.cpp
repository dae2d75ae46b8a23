#include "GameServer/Admin/AdminPort.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "GameServer/Admin/AdminRoutes.h"
#include "GameServer/Admin/RouteTable.h"
#include "GameServer/Login/Secrets.h"
#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Files.h"
#include "ServerCore/Net/Gate.h"

namespace tickroom::detail {

class AdminPort::AdminSession final : public Session {
public:
    explicit AdminSession(AdminPort& port) : port_(port) {}

    bool HasShownToken() const { return hasShownToken_; }

private:
    void OnConnected() override { port_.MakeRoomFor(std::static_pointer_cast<AdminSession>(shared_from_this())); }

    std::size_t OnRecv(ConstBytes bytes) override {
        if (hasRequest_) return bytes.size();
        try {
            if (const std::optional<HttpRequest> request = parser_.Feed(bytes)) Answer(*request);
        } catch (const Error& error) {
            Responder(true)(AdminError(400, error.what()));
        }
        return bytes.size();
    }

    void Answer(const HttpRequest& request) {
        hasRequest_ = true;
        if (const std::optional<HttpResponse> file = port_.console_.FindFile(request)) {
            Responder(request.method != "HEAD")(*file);
            return;
        }
        hasShownToken_ = AreEqualSecrets(request.Header("authorization"), fmt::format("Bearer {}", port_.token_));
        const bool isForConsole = request.path.starts_with(AdminConsole::kDataPrefix);
        // These have time limits of their own, which may be the longer.
        if (hasShownToken_ && (isForConsole || request.path.starts_with(RouteTable::kPrefix))) MarkLoggedIn();
        if (hasShownToken_ && isForConsole) {
            port_.console_.Answer(request, Responder(request.method != "HEAD"));
            return;
        }
        if (hasShownToken_ || IsOpenToAll(request)) {
            RouteAdminRequest(port_.view_, request, Responder(request.method != "HEAD"));
            return;
        }
        HttpResponse refusal = AdminError(401, "send the admin token as: Authorization: Bearer TOKEN");
        refusal.headers["WWW-Authenticate"] = "Bearer";
        Responder(true)(refusal);
    }

    // Lists hold addresses and private rooms' ids. The Host keeps out a web page whose name has been pointed here. A
    // proxy on this machine would make all the world look like loopback.
    bool IsOpenToAll(const HttpRequest& request) const {
        if (request.method != "GET" && request.method != "HEAD") return false;
        if (request.path.starts_with(RouteTable::kPrefix) || request.path.starts_with(AdminConsole::kDataPrefix))
            return false;
        const bool isPassedOn = request.headers.contains("x-forwarded-for") || request.headers.contains("forwarded");
        return request.path == "/healthz" || request.path == "/readyz" || request.path == "/metrics" ||
               (Peer().IsLoopback() && !isPassedOn && IsLoopbackHost(request.Header("host")));
    }

    Respond Responder(bool withBody) {
        return [session = shared_from_this(), withBody](const HttpResponse& response) {
            session->Send(SendBuffer::Copy(AsBytes(response.ToText(withBody))));
            session->Disconnect(CloseReason::Requested);
        };
    }

    AdminPort& port_;
    HttpRequestParser parser_;
    bool hasRequest_ = false;
    bool hasShownToken_ = false;
};

AdminPort::AdminPort(AdminView view, AdminConsole& console, Backend backend, std::string token,
                     std::size_t maxConnections)
    : view_(std::move(view)),
      console_(console),
      token_(std::move(token)),
      maxConnections_(maxConnections),
      network_({view_.env.clock, log_, counters_}, {.backend = backend, .gather = Duration::zero()}) {}

void AdminPort::Listen(const NetAddress& address) {
    // The login timeout bounds the whole exchange, except with a game's route or the console's.
    const ServiceLimits limits{.maxConnections = maxConnections_,
                               .maxConnectionsPerAddress = maxConnections_,
                               .idleTimeout = Duration::zero(),
                               .closeTimeout = std::chrono::seconds(10),
                               .maxQueuedBytes = std::size_t{256} << 20};
    // Each request is a job for the lobby, and some need no token.
    auto tariff = std::make_shared<Tariff>(view_.env.counters, limits.maxConnectionsPerAddress);
    tariff->LimitAddresses(Cost::Connections, {200, 2000}, "admin.too_fast");
    tariff->LimitClients(Cost::Bytes, {1 << 20, 8 << 20}, {.toNewcomer = 1 << 17}, "admin.too_fast");
    service_ = NetAccess::Listen(network_, address, [this] { return std::make_shared<AdminSession>(*this); }, limits,
                                 {}, {.budgets = std::make_shared<BudgetBook>(view_.env.clock, std::move(tariff))});
}

// The other half of the connections is for those that come in one batch, and for those with the token.
void AdminPort::MakeRoomFor(std::weak_ptr<AdminSession> newcomer) {
    std::erase_if(sessions_, [](const std::weak_ptr<AdminSession>& it) { return it.expired(); });
    sessions_.push_back(std::move(newcomer));
    if (sessions_.size() <= std::max<std::size_t>(maxConnections_ / 2, 1)) return;
    const std::shared_ptr<AdminSession> oldest = sessions_.front().lock();
    sessions_.pop_front();
    if (!oldest || oldest->HasShownToken()) return;
    view_.env.counters["admin.pushed_out"].Add();
    NetAccess::Evict(*oldest);
}

std::string ReadAdminToken(const std::string& tokenFile, const std::string& dataDir) {
    if (!tokenFile.empty()) return ReadSecretFile(tokenFile);
    const std::filesystem::path path = PathFromUtf8(dataDir) / "admin.token";
    CreatePrivateFile(path);
    SecureRandom random;
    if (std::filesystem::file_size(path) == 0) WriteWholeFile(PathToUtf8(path), MakeToken(random) + "\n");
    return ReadSecretFile(PathToUtf8(path));
}

}  // namespace tickroom::detail
