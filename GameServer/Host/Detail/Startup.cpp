// Makes the parts of a server, and connects them.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "GameServer/Admin/AdminPort.h"
#include "GameServer/Admin/RouteTable.h"
#include "GameServer/Cluster/Cluster.h"
#include "GameServer/Host/Charges.h"
#include "GameServer/Host/ChatLog.h"
#include "GameServer/Host/Detail/Calls.h"
#include "GameServer/Host/Detail/CheckMap.h"
#include "GameServer/Host/Detail/GameHooks.h"
#include "GameServer/Host/Detail/KeyFiles.h"
#include "GameServer/Host/Detail/Lanes.h"
#include "GameServer/Host/Detail/Listeners.h"
#include "GameServer/Host/Detail/LoginSetup.h"
#include "GameServer/Host/Detail/OldFiles.h"
#include "GameServer/Host/Detail/ReplayFiles.h"
#include "GameServer/Lobby/Lobby.h"
#include "GameServer/Lobby/NoPeers.h"
#include "GameServer/Login/LoginStore.h"
#include "GameServer/Scene/Resources/TableWatcher.h"
#include "GameServer/Social/Social.h"
#include "GameServer/Store/GameDataAccess.h"
#include "GameServer/Store/PostgresStore.h"
#include "GameServer/Store/SqliteStore.h"
#include "GameServer/Store/StoreCheck.h"
#include "ServerCore/Base/Files.h"

namespace tickroom::detail {
namespace {

struct OpenedStore {
    std::unique_ptr<Store> store;
    // A second connection, for logins.
    std::unique_ptr<Store> reader;
    // In a cluster. It is part of the store.
    OwnershipTable* table = nullptr;
    // Empty for another kind of store.
    std::filesystem::path sqliteFile{};
};

void CheckClusterSettings(const ServerParts& parts, const NetAddress& address) {
    const ServerConfig& config = parts.config;
    const ClusterSettings& cluster = config.cluster;
    if (cluster.redisUrl.empty()) return;
    if (config.databaseUrl.empty() || parts.gamesOwnStore)
        throw Error("a cluster needs PostgreSQL as its store: give the setting database with redis");
    if (config.workers == 0) throw Error("a server of a cluster needs workers");
    if (IsWildcard(address) && cluster.publicHost.empty())
        throw Error(fmt::format("clients cannot be sent to {}; set public_host", address.Host()));
    if (!cluster.publicUrl.empty() && !cluster.publicUrl.starts_with("ws://") &&
        !cluster.publicUrl.starts_with("wss://"))
        throw Error("public_url must begin with ws:// or wss://");
}

void LockDataDir(ServerParts& parts) {
    const std::filesystem::path folder = PathFromUtf8(parts.config.dataDir);
    CreateFolder(folder);
    parts.dataDirLock = TryLockFile(folder / "lock");
    if (parts.dataDirLock) return;
    throw Error(fmt::format("another server is using the data directory {}; give this one its own --data-dir",
                            parts.config.dataDir));
}

OpenedStore OpenStore(ServerParts& parts) {
    const ServerConfig& config = parts.config;
    if (parts.gamesOwnStore) return {std::move(parts.gamesOwnStore), nullptr, parts.standIns.table};
    if (config.databaseUrl.empty()) {
        const std::filesystem::path file = PathFromUtf8(config.dataDir) / kStoreFileName;
        const auto onDamage = [&check = *parts.storeCheck](std::string_view what) { check.NoteDamage(what); };
        return {
            .store = OpenSqliteStore(file, onDamage), .reader = OpenSqliteStore(file, onDamage), .sqliteFile = file};
    }
    using Use = PostgresStore::Use;
    const bool isInCluster = !config.cluster.redisUrl.empty();
    auto store = std::make_unique<PostgresStore>(config.databaseUrl, isInCluster ? Use::InCluster : Use::Alone);
    OwnershipTable* table = isInCluster ? store.get() : nullptr;
    return {std::move(store), std::make_unique<PostgresStore>(config.databaseUrl, Use::Reading), table};
}

// Threads for queues that wait, which would otherwise hold up the rooms.
JobSystem& MakePool(ServerParts& parts, std::unique_ptr<JobSystem>& pool, JobOptions options) {
    if (parts.config.workers == 0 && !parts.standIns.hasSeparatePools) return parts.workers;
    if (parts.config.workers == 0) options.workers = 0;
    pool = std::make_unique<JobSystem>(parts.env, options);
    return *pool;
}

Peers& MakePeers(ServerParts& parts, JobSystem& storeThread, OwnershipTable* table, PeerEvents& events) {
    if (!table) {
        parts.peers = std::make_unique<NoPeers>(parts.env.log, *parts.saves);
        return *parts.peers;
    }
    const JobOptions threads{.workers = Cluster::kRedisQueues, .stuckAfter = std::chrono::seconds(10), .name = "redis"};
    Cluster::Setup setup{.lease = parts.config.cluster.lease,
                         .endpoint = PublicEndpoint(parts),
                         .openRedis = parts.standIns.openRedis,
                         .redisThreads = MakePool(parts, parts.redisPool, threads),
                         .storeThread = storeThread,
                         .saves = *parts.saves,
                         .table = *table};
    if (!setup.openRedis) setup.openRedis = [&parts] { return OpenRedis(parts.config.cluster.redisUrl); };
    auto cluster = std::make_unique<Cluster>(setup, events);
    parts.cluster = cluster.get();
    parts.peers = std::move(cluster);
    return *parts.peers;
}

LobbySettings LobbySettingsOf(const ServerConfig& config) {
    return {.roster = {config.resumeGrace, config.limits.maxConnections, config.limits.maxConnectionsPerAddress},
            .rooms = {config.TickPeriod(), config.savePeriod, config.ticksPerHash},
            .matchmaking = {config.maxRooms, config.reservationTimeout},
            .quota = {.perPlayer = config.budgets.roomsPerPlayer,
                      .perAddress = config.limits.maxConnectionsPerAddress == 0 ? 0 : config.budgets.roomsPerAddress,
                      .mostSpentOnOne = std::max<std::size_t>(RoomBurstOf(config) / 4, 1)},
            .maxListBytes = config.limits.maxQueuedBytes / 2,
            .chat = {.roomBytesPerSecond = static_cast<double>(config.chat.roomBytesPerSecond),
                     .roomBurstBytes = config.RoomChatBurstBytes(),
                     .serverLinesPerSecond = static_cast<double>(config.chat.serverLinesPerSecond),
                     .serverBurstLines = static_cast<double>(config.chat.burst),
                     .maxHearerBacklogBytes = config.limits.maxQueuedBytes / 4},
            .dataDir = config.dataDir,
            .lease = config.cluster.lease,
            .beatPeriod = BeatPeriodOf(config.cluster.lease)};
}

// Social is made after the lobby, and before the lobby has any player.
LobbyHooks LobbyHooksOf(ServerParts& parts) {
    return {.onLogin = [&parts](const NamedPlayer& player) { parts.hooks->RunLogin(player); },
            .onLogout =
                [&parts](const NamedPlayer& player) {
                    parts.social->OnLogout(player.id);
                    parts.hooks->RunLogout(player);
                },
            .onWelcome = [&parts](const NamedPlayer& player) { parts.social->OnWelcome(player); },
            .onPost = std::bind_front(&GameHooks::RunPost, parts.hooks.get()),
            .showParty = [&parts](PlayerId player) { parts.social->ShowParty(player); }};
}

void MakeLobby(ServerParts& parts, JobSystem& storeThread, OwnershipTable* table) {
    LobbyServices services{
        .lobbyJobs = parts.workers,
        .roomJobs = parts.standIns.hasSeparatePools ? MakePool(parts, parts.roomPool, {}) : parts.workers,
        .game = *parts.game,
        .saves = *parts.saves,
        .chatLog = *parts.chatLog,
        .random = parts.Random(),
        .budgets = *parts.budgets,
        .makePeers = [&](PeerEvents& events) -> Peers& { return MakePeers(parts, storeThread, table, events); },
        .notifyAllConnections =
            [&parts](const std::string& text) {
                for (const std::shared_ptr<GameSession>& session : parts.sessions.All()) session->Notify(text);
            },
        .hooks = LobbyHooksOf(parts)};
    if (parts.replays) services.openReplay = [&parts](std::string_view room) { return parts.replays->Create(room); };
    parts.lobby = std::make_shared<Lobby>(services, LobbySettingsOf(parts.config));
    parts.social = std::make_unique<Social>(parts.workers, *parts.lobby, *parts.saves, *parts.game, parts.matchQueues);
}

// Each chore has a queue of its own, on a thread that may wait for the disk. A server that has none starts no thread.
void RepeatWithFiles(ServerParts& parts, Duration period, const std::function<void()>& chore) {
    const JobOptions options{.workers = 1, .stuckAfter = std::chrono::seconds(30), .name = "files"};
    JobSystem& thread = parts.filePool ? *parts.filePool : MakePool(parts, parts.filePool, options);
    parts.fileChores.push_back(std::make_shared<JobQueue>(thread, "files"));
    parts.fileChores.back()->DoTimer(Every{.period = period, .maxCatchUp = 0}, chore);
}

void StartFileChores(ServerParts& parts) {
    // A folder of very many files takes a while to list, and is then listed less often.
    static constexpr int kRestForEachTimeOfWork = 50;
    if (!parts.keyFiles->IsEmpty())
        RepeatWithFiles(parts, KeyFiles::kCheckPeriod, [&parts] { parts.keyFiles->Check(); });
    const ServerConfig& config = parts.config;
    const auto tables = std::make_shared<TableWatcher>(parts.env, parts.game->Resources());
    if (config.reloadTables && !tables->IsEmpty())
        RepeatWithFiles(parts, TableWatcher::kCheckPeriod, [tables] { tables->Check(); });
    for (const GrowingFolder& folder :
         {GrowingFolder::OfChatLogs(config), GrowingFolder::OfReplays(config), GrowingFolder::OfBackups(config)}) {
        if (!folder.retention.IsCapped()) continue;
        RepeatWithFiles(parts, std::chrono::seconds(1),
                        [&env = parts.env, folder, restsUntil = std::make_shared<TimePoint>()] {
                            const TimePoint began = env.clock.Now();
                            if (began < *restsUntil) return;
                            DeleteOldFiles(env, folder);
                            *restsUntil = began + kRestForEachTimeOfWork * (env.clock.Now() - began);
                        });
    }
}

// Returns once the players and rooms of the last process are back. In a cluster they are shared out in the background.
void StartLobby(ServerParts& parts) {
    if (parts.cluster) parts.cluster->Register();
    std::vector<OwnedRow> rows = parts.cluster ? std::vector<OwnedRow>() : NoPeers::ReadAll(*parts.saves);
    const auto failure = std::make_shared<std::optional<std::string>>();
    const auto start = [&](const std::function<void()>& done) {
        parts.lobby->DoEssential(&Lobby::Start, std::move(rows), [failure, done](std::optional<std::string> why) {
            *failure = std::move(why);
            done();
        });
    };
    parts.WaitFor(start, Duration::max());
    if (*failure) throw Error(failure->value_or(""));
    if (parts.cluster)
        parts.WaitFor([&](std::function<void()> done) { parts.cluster->Start(std::move(done)); }, Duration::max());
}

void StartGame(ServerParts& parts) {
    const auto outcome = std::make_shared<Result<>>();
    const auto start = [&](const std::function<void()>& done) {
        parts.hooks->RunStart([outcome, done](const Result<>& result) {
            *outcome = result;
            done();
        });
    };
    parts.WaitFor(start, Duration::max());
    if (!*outcome) throw Error("the game's OnStart threw: " + outcome->error);
    parts.social->Start();
}

}  // namespace

// What can fail without a trace comes first, so that a server that cannot have its port leaves no file behind.
void StartServer(Server& server, const std::function<void()>& onDataDirOwned) {
    ServerParts& parts = ServerParts::Of(server);
    const ServerConfig& config = parts.config;
    const std::shared_ptr<Authenticator> tokens = MakeTokenAuthenticator(parts);
    const NetAddress address = NetAddress::Resolve(config.host, static_cast<std::uint16_t>(config.port));
    CheckClusterSettings(parts, address);
    parts.calls->AddThoseOfRooms(*parts.game);
    parts.routes->Seal();
    ListenForPlayers(server, address);
    parts.stage = ServerParts::Stage::Starting;

    LockDataDir(parts);
    OpenedStore opened = OpenStore(parts);
    if (onDataDirOwned) onDataDirOwned();
    for (const std::string& warning : MapWarningsOf(*parts.game)) parts.env.log.Warning("{}", warning);
    if (!opened.sqliteFile.empty() && config.workers > 0) parts.storeCheck->Start(opened.sqliteFile);
    JobSystem& storeThread = MakePool(parts, parts.storePool, {.workers = 1, .name = "store"});
    parts.saves = std::make_shared<SaveQueue>(storeThread, std::move(opened.store));
    parts.data = GameDataAccess::MakeForGame(*parts.saves, *parts.gameQueue);
    parts.loginStore = std::make_unique<LoginStore>(*parts.saves, std::move(opened.reader));
    const std::size_t minFreeBytes = config.disk.minFreeBytes;
    parts.chatLog = std::make_unique<ChatLog>(parts.env, GrowingFolder::OfChatLogs(config).path, config.disk.chatLogs,
                                              minFreeBytes, !parts.standIns.hasNoThreads);
    if (config.record)
        parts.replays = std::make_unique<ReplayFiles>(parts.env, GrowingFolder::OfReplays(config).path, minFreeBytes);

    MakeLobby(parts, storeThread, opened.table);
    MakeLogins(parts, tokens, address);
    ListenForTheOperator(server);
    StartLobby(parts);
    StartGame(parts);
    StartFileChores(parts);

    if (parts.admin) parts.admin->Start();
    if (config.workers > 0) parts.network->Start();
    parts.stage = ServerParts::Stage::Running;
    if (parts.lanes) parts.env.log.Info("UDP at {}", parts.lanes->Address().ToString());
    LogWebAddress(parts);
}

}  // namespace tickroom::detail
