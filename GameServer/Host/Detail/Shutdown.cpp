// Stops the parts of a server, each after those that feed it.

#include <chrono>
#include <functional>
#include <memory>
#include <utility>

#include "GameServer/Admin/AdminPort.h"
#include "GameServer/Cluster/Cluster.h"
#include "GameServer/Console/Console.h"
#include "GameServer/Host/BackendClient.h"
#include "GameServer/Host/ChatLog.h"
#include "GameServer/Host/Detail/GameHooks.h"
#include "GameServer/Host/Detail/ReplayFiles.h"
#include "GameServer/Host/Detail/ServerParts.h"
#include "GameServer/Lobby/Lobby.h"
#include "GameServer/Login/Logins.h"
#include "GameServer/Store/GameData.h"
#include "GameServer/Store/StoreCheck.h"
#include "ServerCore/Base/Semaphore.h"
#include "ServerCore/Net/ServerService.h"

namespace tickroom::detail {
namespace {

// For rooms to save, and then for a store that is failing to come back.
constexpr Duration kSuspendPatience = std::chrono::seconds(20);
constexpr int kLastCommitAttempts = 20;
// For the game's OnStop, and then for the results of its last transactions.
constexpr Duration kGamePatience = std::chrono::seconds(5);

void StopGame(ServerParts& parts) {
    if (!parts.WaitFor([&](std::function<void()> done) { parts.hooks->RunStop(std::move(done)); }, kGamePatience))
        parts.env.log.Error("the game queue is stuck, so the server stops without waiting for OnStop");
}

// The read is asked for behind the game's waiting jobs, and ends behind the transactions that those have begun.
void GiveLastResults(ServerParts& parts) {
    const auto read = [&](const std::function<void()>& done) {
        parts.gameQueue->DoEssential(
            [&data = *parts.data, done] { data.Read([](const Transaction&) {}, [done](const Result<>&) { done(); }); });
    };
    parts.WaitFor(read, kGamePatience);
}

bool SaveRooms(ServerParts& parts) {
    const auto stop = [&](const std::function<void()>& done) { parts.lobby->DoEssential(&Lobby::Stop, done); };
    if (parts.WaitFor(stop, kSuspendPatience)) return !parts.lobby->HasLostARoom();
    parts.env.log.Error("a room has not answered, and keeps only its last save");
    return false;
}

bool CommitWhatIsLeft(ServerParts& parts) {
    Semaphore never;
    for (int attempt = 1; !parts.saves->CommitNow(); ++attempt) {
        if (attempt == kLastCommitAttempts || parts.config.workers == 0) {
            parts.env.log.Error("stopping without the last {:.0f} s of saves, which the store would not take",
                                ToSeconds(parts.saves->Lag()));
            return false;
        }
        never.WaitFor(std::chrono::milliseconds(250));
    }
    return true;
}

}  // namespace

// The lobby hears first, so that it does not take the closing connections for players leaving.
bool StopServer(ServerParts& parts) {
    const ServerParts::Stage before = std::exchange(parts.stage, ServerParts::Stage::Stopped);
    if (before == ServerParts::Stage::Stopped) return true;
    if (parts.gameService) parts.gameService->StopAccepting();
    if (parts.webService) parts.webService->StopAccepting();
    const bool wasRunning = before == ServerParts::Stage::Running;
    if (wasRunning) StopGame(parts);
    const bool areRoomsSaved = !wasRunning || SaveRooms(parts);
    if (parts.console) parts.console->Stop();
    if (parts.playgroundService) parts.playgroundService->StopAccepting();
    parts.http->Stop();
    if (wasRunning && parts.isDataInUse) GiveLastResults(parts);

    for (const std::shared_ptr<GameSession>& session : parts.sessions.All())
        session->Dismiss(Reason::Shutdown, "The server is shutting down.");
    parts.network->Stop(parts.config.limits.closeTimeout);
    if (parts.admin) parts.admin->Stop();
    if (parts.logins) parts.logins->Stop();
    for (JobSystem* pool : {&parts.workers, parts.roomPool.get(), parts.storePool.get(), parts.filePool.get()}) {
        if (pool) pool->Stop();
    }
    parts.storeCheck->Stop();
    const bool isCommitted = !parts.saves || CommitWhatIsLeft(parts);
    if (parts.cluster) parts.cluster->Leave();
    if (parts.redisPool) parts.redisPool->Stop();
    if (parts.replays) parts.replays->Close();
    if (parts.chatLog) parts.chatLog->Close();
    return areRoomsSaved && isCommitted;
}

}  // namespace tickroom::detail
