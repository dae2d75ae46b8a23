#include "GameServer/Host/Detail/Listeners.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "GameServer/Admin/AdminPort.h"
#include "GameServer/Cluster/Cluster.h"
#include "GameServer/Console/Console.h"
#include "GameServer/Host/Detail/Calls.h"
#include "GameServer/Host/Detail/KeyFiles.h"
#include "GameServer/Host/Detail/Lanes.h"
#include "GameServer/Host/Detail/OldFiles.h"
#include "GameServer/Host/Detail/WebSite.h"
#include "GameServer/Login/Logins.h"
#include "GameServer/Store/StoreCheck.h"
#include "ServerCore/Base/Process.h"
#include "ServerCore/Base/Replaceable.h"
#include "ServerCore/Net/Gate.h"
#include "ServerCore/Net/Tls.h"

namespace tickroom::detail {
namespace {

constexpr std::size_t kHttpPortOffset = 1000;
constexpr std::size_t kAdminPortOffset = 2000;
constexpr std::size_t kMostPlaygroundConnections = 16;

// A connection keeps the certificate that it began with.
FilterFactory TlsOf(ServerParts& parts) {
    const TlsSettings& tls = parts.config.tls;
    if (tls.certificateFile.empty() != tls.keyFile.empty())
        throw Error("TLS needs both tls_cert_file and tls_key_file");
    if (tls.keyFile.empty()) return nullptr;

    const auto current = std::make_shared<Replaceable<FilterFactory>>();
    parts.keyFiles->Watch("TLS certificate", {tls.certificateFile, tls.keyFile}, [current, tls] {
        current->Set(MakeTlsServer({tls.certificateFile, tls.keyFile, tls.isOptional}));
    });
    return [current] { return (*current->Get())(); };
}

// What players cannot have: half is for the admin port, and half for the store, the logs and the game's own files.
std::size_t ReservedDescriptors() {
    const std::size_t limit = OpenFileLimit();
    return std::min(std::clamp<std::size_t>(limit / 16, 64, 1024), limit / 2);
}

Gate GateOf(const ServerParts& parts) {
    const ProxySettings& proxies = parts.config.proxies;
    Gate gate{.budgets = parts.budgets,
              .descriptors = std::make_shared<DescriptorQuota>(DescriptorsForPlayers(parts.config)),
              .proxies = TrustedProxies(proxies.trusted),
              .proxyProtocol = proxies.useProxyProtocol ? Gate::ProxyProtocol::Required : Gate::ProxyProtocol::Off};
    if (proxies.useProxyProtocol && gate.proxies.IsEmpty())
        throw Error("proxy_protocol needs trusted_proxies, since anyone else could name any address");
    return gate;
}

// For a port beside the game's. An automatic one is the game's plus the offset, or any free one if that is taken, so
// that several servers on one machine need only a --port each.
void ListenAtSidePort(const std::string& host, std::size_t port, std::size_t gamePort, std::size_t offset,
                      const std::function<void(const NetAddress&)>& listen) {
    const NetAddress anyPort = NetAddress::Resolve(host, 0);
    if (port != kAutomaticPort) {
        listen(anyPort.WithPort(static_cast<std::uint16_t>(port)));
        return;
    }
    try {
        const bool hasNeighbour = gamePort != 0 && gamePort + offset <= 65'535;
        listen(anyPort.WithPort(hasNeighbour ? static_cast<std::uint16_t>(gamePort + offset) : 0));
    } catch (const Error&) {
        listen(anyPort);
    }
}

// An automatic port that is taken must not keep a server from starting that needed no UDP before. Clients are told the
// number, but a firewall is not, so that is worth a warning.
void OpenLanes(ServerParts& parts) {
    const std::size_t wanted = parts.config.udpPort;
    if (wanted == kNoPort) return;
    const NetAddress game = parts.gameService->Address();
    const auto open = [&](std::size_t port) {
        parts.lanes = std::make_unique<Lanes>(*parts.network, game.WithPort(static_cast<std::uint16_t>(port)),
                                              game.Port(), parts.Random(), *parts.traffic);
    };
    try {
        open(wanted == kAutomaticPort ? game.Port() : wanted);
    } catch (const Error& error) {
        if (wanted != kAutomaticPort) throw;
        open(0);
        parts.env.log.Warning("{}; taking port {}", error.what(), parts.lanes->Address().Port());
    }
}

// The game's own port may want TLS or a proxy's header, or be on an address that this machine cannot reach.
std::uint16_t ListenForThePlayground(Server& server) {
    ServerParts& parts = ServerParts::Of(server);
    ServiceLimits limits = parts.config.limits;
    limits.maxConnections = limits.maxConnectionsPerAddress = kMostPlaygroundConnections;
    parts.playgroundService = NetAccess::Listen(*parts.network, NetAddress::Resolve("127.0.0.1", 0),
                                                [&server] { return std::make_shared<GameSession>(server); }, limits,
                                                nullptr, {.budgets = parts.budgets});
    return parts.playgroundService->Address().Port();
}

}  // namespace

bool IsWildcard(const NetAddress& address) {
    return address.Host() == "0.0.0.0" || address.Host() == "::";
}

std::size_t DescriptorsForPlayers(const ServerConfig& config) {
    constexpr std::size_t kOfAnIoThread = 5;
    const std::size_t left = OpenFileLimit() - ReservedDescriptors();
    return left - std::min(left, kOfAnIoThread * config.network.ioThreads);
}

void ListenForPlayers(Server& server, const NetAddress& address) {
    ServerParts& parts = ServerParts::Of(server);
    const ServerConfig& config = parts.config;
    const FilterFactory tls = TlsOf(parts);
    Gate gate = GateOf(parts);
    const auto makeSession = [&server] { return std::make_shared<GameSession>(server); };
    parts.gameService = NetAccess::Listen(*parts.network, address, makeSession, config.limits, tls, gate);
    OpenLanes(parts);
    if (config.web.port == kNoPort) return;

    const WebSite site(
        GivenOrShared(config.web.folder, "web"), config.web.allowedOrigins, address.IsLoopback(),
        [&parts](std::string_view origin) { return parts.cluster && parts.cluster->IsOriginOfAServer(origin); });
    const FilterFactory filter =
        Within(MakeWebSocketServer([site](const HttpRequest& request) { return site.Answer(request); }), tls);
    // The end of a file is still on its way while its connection closes.
    ServiceLimits limits = config.limits;
    limits.closeTimeout = std::max<Duration>(limits.closeTimeout, std::chrono::seconds(30));
    // A proxy that speaks HTTP names its clients in headers, and may be the same that passes the game port on.
    if (config.proxies.useProxyProtocol) gate.proxyProtocol = Gate::ProxyProtocol::Optional;
    ListenAtSidePort(config.host, config.web.port, config.port, kHttpPortOffset, [&](const NetAddress& at) {
        parts.webService = NetAccess::Listen(*parts.network, at, makeSession, limits, filter, gate);
    });
    parts.hasPage = site.HasPage();
}

AdminView AdminViewOf(ServerParts& parts) {
    return {.env = parts.env,
            .lobby = *parts.lobby,
            .saves = *parts.saves,
            .accounts = *parts.loginStore,
            .traffic = *parts.traffic,
            .countConnections = [&parts] { return parts.sessions.Count(); },
            .isStoreDamaged = [&parts] { return parts.storeCheck->HasFoundDamage(); },
            .proxies = TrustedProxies(parts.config.proxies.trusted),
            .gameRoutes = *parts.routes,
            .gameMetrics = *parts.metrics};
}

void ListenForTheOperator(Server& server) {
    ServerParts& parts = ServerParts::Of(server);
    const ServerConfig& config = parts.config;
    if (config.workers == 0 || config.admin.port == kNoPort) return;
    parts.console = std::make_unique<Console>(
        ConsoleSetup{.view = AdminViewOf(parts),
                     .game = *parts.game,
                     .gameName = parts.programName,
                     .calls = parts.calls->Names(),
                     .openPlaygroundPort = [&server] { return ListenForThePlayground(server); },
                     .replayFolder = GrowingFolder::OfReplays(config).path,
                     .isRecording = config.record,
                     .flags = parts.flags});
    parts.logins->AddQuick(Console::LoginMethod(), parts.console->MakeAuthenticator());
    auto admin =
        std::make_unique<AdminPort>(AdminViewOf(parts), *parts.console, config.network.backend,
                                    ReadAdminToken(config.admin.tokenFile, config.dataDir), ReservedDescriptors() / 2);
    ListenAtSidePort(config.admin.host, config.admin.port, config.port, kAdminPortOffset,
                     [&](const NetAddress& at) { admin->Listen(at); });
    parts.admin = std::move(admin);
}

Endpoint PublicEndpoint(const ServerParts& parts) {
    const ClusterSettings& given = parts.config.cluster;
    Endpoint endpoint{
        given.publicHost.empty() ? parts.config.host : given.publicHost,
        static_cast<std::uint16_t>(given.publicPort == 0 ? parts.gameService->Address().Port() : given.publicPort),
        given.publicUrl};
    if (endpoint.url.empty() && parts.webService) {
        const bool needsBrackets = endpoint.host.find(':') != std::string::npos && !endpoint.host.starts_with('[');
        endpoint.url = fmt::format("{}://{}:{}/", parts.config.tls.keyFile.empty() ? "ws" : "wss",
                                   needsBrackets ? fmt::format("[{}]", endpoint.host) : endpoint.host,
                                   parts.webService->Address().Port());
    }
    return endpoint;
}

void LogWebAddress(const ServerParts& parts) {
    if (!parts.webService) return;
    const NetAddress& at = parts.webService->Address();
    if (parts.hasPage) {
        // Not every browser opens a wildcard address.
        parts.env.log.Info("play at {}://{}/", parts.config.tls.keyFile.empty() ? "http" : "https",
                           IsWildcard(at) ? fmt::format("localhost:{}", at.Port()) : at.ToString());
    } else {
        parts.env.log.Info("WebSocket at {}; {}", at.ToString(), WebSite::kHowToGetThePage);
    }
}

}  // namespace tickroom::detail
