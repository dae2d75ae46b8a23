#include "GameServer/Host/Detail/ServerParts.h"

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "GameServer/Admin/AdminPort.h"
#include "GameServer/Admin/MetricTable.h"
#include "GameServer/Admin/RouteTable.h"
#include "GameServer/Admin/Traffic.h"
#include "GameServer/Console/Console.h"
#include "GameServer/Host/BackendClient.h"
#include "GameServer/Host/Charges.h"
#include "GameServer/Host/ChatLog.h"
#include "GameServer/Host/Detail/Calls.h"
#include "GameServer/Host/Detail/GameHooks.h"
#include "GameServer/Host/Detail/KeyFiles.h"
#include "GameServer/Host/Detail/Lanes.h"
#include "GameServer/Host/Detail/ReplayFiles.h"
#include "GameServer/Lobby/Peers.h"
#include "GameServer/Login/Logins.h"
#include "GameServer/Room/GameDefinition.h"
#include "GameServer/Social/Social.h"
#include "GameServer/Store/GameData.h"
#include "GameServer/Store/StoreCheck.h"
#include "ServerCore/Base/BudgetBook.h"
#include "ServerCore/Base/Files.h"
#include "ServerCore/Base/Semaphore.h"

namespace tickroom::detail {

std::filesystem::path GivenOrShared(const std::string& given, const char* name) {
    return given.empty() ? ProgramFolder().parent_path() / "share" / "tickroom" / name : PathFromUtf8(given);
}

ServerParts::ServerParts(const Environment& environment, const ServerConfig& settings,
                         std::unique_ptr<Network> ownNetwork)
    : env(environment),
      config(settings),
      game(std::make_unique<GameDefinition>(GivenOrShared(config.assetsDir, "assets"))),
      unknownPackets(env.counters["packets.unknown"]),
      traffic(std::make_unique<Traffic>()),
      secureRandom(std::make_unique<SecureRandom>()),
      budgets(std::make_shared<BudgetBook>(env.clock, MakeTariff(config, env.counters))),
      keyFiles(std::make_unique<KeyFiles>(env)),
      storeCheck(std::make_unique<StoreCheck>(env)),
      network(std::move(ownNetwork)),
      workers(env, {.workers = config.workers}),
      gameQueue(std::make_shared<JobQueue>(workers, "game")),
      hooks(std::make_unique<GameHooks>(env, *gameQueue)),
      calls(std::make_unique<Calls>(env, *gameQueue, config.callTimeout)),
      routes(std::make_unique<RouteTable>(env, *gameQueue, config.callTimeout)),
      metrics(std::make_unique<MetricTable>(env)),
      http(std::make_unique<BackendClient>(env, *gameQueue, config.httpClient)) {}

ServerParts::~ServerParts() = default;

bool ServerParts::WaitFor(const std::function<void(std::function<void()> done)>& start, Duration patience) {
    const auto isDone = std::make_shared<Semaphore>();
    start([isDone] { isDone->Post(); });
    if (config.workers > 0) return isDone->WaitFor(patience);

    // More than the times that any one wait passes from pool to pool.
    constexpr int kRounds = 16;
    for (int round = 0; round < kRounds; ++round) {
        for (JobSystem* pool : {&workers, roomPool.get(), storePool.get(), redisPool.get()}) {
            if (pool) pool->RunReady();
        }
        if (isDone->WaitFor(Duration::zero())) return true;
    }
    return false;
}

}  // namespace tickroom::detail
