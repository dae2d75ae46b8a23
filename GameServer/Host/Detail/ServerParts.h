#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <typeindex>
#include <unordered_map>
#include <utility>
#include <vector>

#include "GameServer/Host/Server.h"
#include "GameServer/Social/MatchQueue.h"
#include "ServerCore/Base/Counters.h"

namespace tickroom::detail {

class AdminPort;
class BackendClient;
class BudgetBook;
class Calls;
class Cluster;
class Console;
class GameHooks;
class KeyFiles;
class Lanes;
class Lobby;
class Logins;
class LoginStore;
class MetricTable;
class OwnershipTable;
class Peers;
class RandomSource;
class Redis;
class ReplayFiles;
class RouteTable;
class Social;
class StoreCheck;
class Traffic;

// What a simulation puts in place of the outside world, before Start. They outlive the server.
struct StandIns {
    RandomSource* random = nullptr;
    // With these two, and the table's Store given to UseStore, the server is one of a cluster.
    OwnershipTable* table = nullptr;
    std::function<std::unique_ptr<Redis>()> openRedis;
    // A server without workers usually runs all its queues on one JobSystem. This gives the rooms, the store and Redis
    // one each, so that the simulation can choose which runs next.
    bool hasSeparatePools = false;
    // The chat log is written by whoever adds a line.
    bool hasNoThreads = false;
};

// Everything that a Server is made of. Startup.cpp makes and connects the parts, and Shutdown.cpp stops them. They are
// declared so that each outlives those that use it.
struct ServerParts {
    enum class Stage { SettingUp, Starting, Running, Stopped };

    ServerParts(const Environment& environment, const ServerConfig& settings, std::unique_ptr<Network> ownNetwork);
    ~ServerParts();
    ServerParts(const ServerParts&) = delete;
    ServerParts& operator=(const ServerParts&) = delete;

    static ServerParts& Of(const Server& server) { return *server.parts_; }

    // Calls `start` with the function that ends the wait, and waits. False if the patience ran out first. In a server
    // without workers it runs the jobs that are ready, and waits no longer.
    bool WaitFor(const std::function<void(std::function<void()> done)>& start, Duration patience);

    RandomSource& Random() const { return standIns.random ? *standIns.random : *secureRandom; }

    const Environment env;
    const ServerConfig config;
    Stage stage = Stage::SettingUp;
    StandIns standIns;
    // Set by RunServer, for the console: the program's name, and the flags that it was given.
    std::string programName = "Tickroom";
    std::optional<std::vector<std::string>> flags;

    // What the game has set up.
    std::unique_ptr<GameDefinition> game;
    PacketRouter router;
    std::vector<std::pair<std::string, std::shared_ptr<Authenticator>>> authenticators;
    std::unique_ptr<Store> gamesOwnStore;
    std::vector<MatchQueue> matchQueues;

    Counter& unknownPackets;
    std::unique_ptr<Traffic> traffic;
    std::unique_ptr<RandomSource> secureRandom;
    std::shared_ptr<BudgetBook> budgets;
    std::unique_ptr<KeyFiles> keyFiles;
    std::shared_ptr<void> dataDirLock;
    std::unique_ptr<StoreCheck> storeCheck;
    std::unique_ptr<ChatLog> chatLog;
    std::unique_ptr<ReplayFiles> replays;
    std::unique_ptr<Network> network;
    std::unique_ptr<Lanes> lanes;  // null if udp_port is off
    // Both are null if admin_port is off. The console goes first, since it may still hold one of the port's requests.
    std::unique_ptr<AdminPort> admin;
    std::unique_ptr<Console> console;

    // The four pools are null where their queues run on the workers.
    std::unique_ptr<JobSystem> roomPool;
    JobSystem workers;
    std::unique_ptr<JobSystem> storePool;
    std::unique_ptr<JobSystem> redisPool;
    std::unique_ptr<JobSystem> filePool;
    std::vector<std::shared_ptr<JobQueue>> fileChores;

    // The game's code outside rooms runs on this queue.
    std::shared_ptr<JobQueue> gameQueue;
    std::unique_ptr<GameHooks> hooks;
    std::unique_ptr<Calls> calls;
    std::unique_ptr<RouteTable> routes;
    std::unique_ptr<MetricTable> metrics;
    std::unique_ptr<BackendClient> http;

    std::shared_ptr<SaveQueue> saves;
    std::unique_ptr<GameData> data;
    std::atomic<bool> isDataInUse = false;
    std::unique_ptr<LoginStore> loginStore;
    std::unique_ptr<Logins> logins;
    // These may own rooms, which need the workers.
    std::unordered_map<std::type_index, std::function<std::unique_ptr<SessionPart>(GameSession&)>> sessionParts;
    GameSessionManager sessions;
    std::unique_ptr<Peers> peers;
    Cluster* cluster = nullptr;  // the peers, unless the server is alone
    std::shared_ptr<Lobby> lobby;
    std::unique_ptr<Social> social;

    std::shared_ptr<ServerService> gameService;
    std::shared_ptr<ServerService> webService;
    std::shared_ptr<ServerService> playgroundService;  // opened on the console's thread, when first needed
    bool hasPage = false;
};

// The folder that a setting names, or else the one of that name under share/tickroom.
std::filesystem::path GivenOrShared(const std::string& given, const char* name);

void AddEnginePackets(Server& server);
// As Server::Start and Server::Stop.
void StartServer(Server& server, const std::function<void()>& onDataDirOwned);
bool StopServer(ServerParts& parts);

}  // namespace tickroom::detail
