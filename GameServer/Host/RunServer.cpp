#include "GameServer/Host/RunServer.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "GameServer/Host/CommandLine.h"
#include "GameServer/Host/Detail/CheckMap.h"
#include "GameServer/Host/Detail/CheckStore.h"
#include "GameServer/Host/Detail/Listeners.h"
#include "GameServer/Host/Detail/OldFiles.h"
#include "GameServer/Host/Detail/SchemaFile.h"
#include "GameServer/Host/Detail/ServerParts.h"
#include "GameServer/Host/Server.h"
#include "GameServer/Navigation/NavCache.h"
#include "GameServer/Room/GameDefinition.h"
#include "GameServer/Store/PostgresStore.h"
#include "GameServer/Store/ReadOnlyStore.h"
#include "GameServer/Store/SqliteStore.h"
#include "ServerCore/Base/ChildProcess.h"
#include "ServerCore/Base/ConsoleLogger.h"
#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Files.h"
#include "ServerCore/Base/MemoryReserve.h"
#include "ServerCore/Base/Process.h"
#include "ServerCore/Base/StopSignal.h"
#include "ServerCore/Base/StreamWriter.h"
#include "ServerCore/Base/Text.h"
#include "ServerCore/Job/JobQueue.h"

namespace tickroom {
namespace {

void LogCounters(const Environment& env) {
    std::string line;
    for (const auto& [name, value] : env.counters.Snapshot()) {
        if (value != 0) line += fmt::format(" {}={}", name, value);
    }
    env.log.Info("stopped{}{}", line.empty() ? "" : ";", line);
}

// In one write, so that whoever waits for the first line has both.
void PrintAddresses(const Server& server, detail::StreamWriter& output) {
    std::string addresses = fmt::format("listening on {}\n", server.Address().ToString());
    if (server.AdminAddress()) addresses += fmt::format("admin at http://{}/\n", server.AdminAddress()->ToString());
    output.Write({std::move(addresses)});
}

bool Serve(const CommandLine& commandLine, const std::function<void(Server&)>& setUp) {
    const ServerConfig& config = commandLine.config;
    const StopSignal stopSignal;
    MemoryReserve reserve;
    SilenceProtobufLog();
    RaiseOpenFileLimit();

    const SystemClock clock;
    ConsoleLogger log(config.logLevel, config.logFormat);
    Counters counters;
    const Environment env{clock, log, counters};

    Server server(env, config);
    server.Game().NavMeshes().KeepIn(PathFromUtf8(config.dataDir) / "cache");
    setUp(server);
    server.Start([&] {
        if (config.logFileBytes > 0)
            log.AddFile(PathFromUtf8(config.dataDir) / "logs" / "server.log", config.logFileBytes, config.olderLogFiles,
                        config.disk.minFreeBytes);
    });
    log.Info("Tickroom " TICKROOM_VERSION " started: backend {}, io_threads {}, workers {}, data_dir {}, address {}",
             server.GetNetwork().BackendName(), config.network.ioThreads, config.workers, config.dataDir,
             server.Address().ToString());
    if (const std::size_t most = detail::DescriptorsForPlayers(config); most < config.limits.maxConnections) {
        log.Info("the limit on open files (ulimit -n) allows {} connections", most);
    }
    // Standard output may be the same pipe as standard error, and full already.
    detail::StreamWriter output(StandardStream::Output, 1);
    if (!commandLine.isService) PrintAddresses(server, output);

    const auto upkeep = std::make_shared<JobQueue>(server.Jobs(), "upkeep");
    upkeep->DoTimer(Every{std::chrono::seconds(1)}, [&reserve] { reserve.Refill(); });
    upkeep->DoTimer(Every{std::chrono::seconds(10)}, [] { ReturnFreeMemory(); });

    stopSignal.Wait();
    log.Info("stopping");
    const bool isSaved = server.Stop();
    LogCounters(env);
    return isSaved;
}

// A backup beside the store must not take the space that saves need.
void RequireSpaceForABackup(const ServerConfig& config) {
    const std::filesystem::path backups = detail::GrowingFolder::OfBackups(config).path;
    const std::filesystem::path store = PathFromUtf8(config.dataDir) / kStoreFileName;
    if (!std::filesystem::exists(store)) return;
    CreateFolder(backups);
    if (HasFreeSpace(backups, config.disk.minFreeBytes + std::filesystem::file_size(store))) return;
    throw Error(
        fmt::format("a backup in {} would leave less than min_free_disk_bytes free; name a file on another disk",
                    PathToUtf8(backups)));
}

void BackUp(const std::string& path, const ServerConfig& config) {
    if (!config.databaseUrl.empty()) throw Error("backup copies a SQLite store; for PostgreSQL, use pg_dump");
    const std::filesystem::path folder = PathFromUtf8(config.dataDir);
    const std::string name = fmt::format("{:%Y%m%d-%H%M%S}.sqlite3", fmt::gmtime(std::time(nullptr)));
    const detail::GrowingFolder backups = detail::GrowingFolder::OfBackups(config);
    const std::filesystem::path copy = path.empty() ? backups.path / name : PathFromUtf8(path);
    if (path.empty()) RequireSpaceForABackup(config);
    BackUpSqliteStore(folder / kStoreFileName, copy);
    PrintAndFlush(fmt::format("{}\n", PathToUtf8(copy)));

    const SystemClock clock;
    ConsoleLogger log(config.logLevel, config.logFormat);
    Counters counters;
    detail::DeleteOldFiles({clock, log, counters}, backups);
}

void CopyStore(const std::string& path, const ServerConfig& config) {
    if (config.databaseUrl.empty()) throw Error("copy-store needs --database, which it copies into");
    const std::filesystem::path folder = PathFromUtf8(config.dataDir);
    const std::filesystem::path file = path.empty() ? folder / kStoreFileName : PathFromUtf8(path);
    if (!std::filesystem::exists(file)) throw Error(fmt::format("there is no {}", PathToUtf8(file)));
    const std::shared_ptr<void> lock = path.empty() ? TryLockFile(folder / "lock") : nullptr;
    if (path.empty() && !lock)
        throw Error("a server is using that store; stop it, or its later saves would be left behind");
    detail::PostgresStore store(config.databaseUrl, detail::PostgresStore::Use::Alone);
    PrintAndFlush(fmt::format("copied {} rows\n", store.CopyFrom(file)));
}

// A server that is set up and never started. It lends the game and the workers to a command.
struct IdleServer {
    IdleServer(const ServerConfig& config, const std::function<void(Server&)>& setUp)
        : log(std::max(config.logLevel, LogLevel::Warning)), server({clock, log, counters}, config) {
        setUp(server);
    }

    const SystemClock clock;
    ConsoleLogger log;
    Counters counters;
    Server server;
};

bool Replay(const detail::ReplayCommand& command, const ServerConfig& config,
            const std::function<void(Server&)>& setUp) {
    IdleServer idle(config, [&](Server& server) {
        // The server that has started this process has baked the meshes already.
        if (command.isForConsole) server.Game().NavMeshes().KeepIn(PathFromUtf8(config.dataDir) / "cache");
        setUp(server);
    });
    return detail::RunReplayCommand(command, idle.server.Game(), idle.server.Jobs());
}

bool CanReadStore(const std::string& path, Server& server) {
    const ServerConfig& config = server.Config();
    const std::unique_ptr<Store> store =
        path.empty() ? detail::OpenStoreToRead(config.databaseUrl, PathFromUtf8(config.dataDir) / kStoreFileName)
                     : detail::OpenStoreToRead("", PathFromUtf8(path));
    const detail::StoreReport report = detail::CheckStore(*store, server);
    PrintAndFlush(report.text);
    return report.unreadable == 0;
}

// Returns the exit status, or throws.
int RunCommand(const std::vector<std::string>& arguments, const std::vector<GameSetting>& settings,
               const std::function<void(Server&)>& setUp) {
    const CommandLine commandLine = ParseCommandLine(arguments, settings);
    if (commandLine.answer) {
        PrintAndFlush(*commandLine.answer);
    } else if (commandLine.replay) {
        return Replay(*commandLine.replay, commandLine.config, setUp) ? 0 : 1;
    } else if (commandLine.checkedPath) {
        IdleServer idle(commandLine.config, setUp);
        return CanReadStore(*commandLine.checkedPath, idle.server) ? 0 : 1;
    } else if (commandLine.mapCheck) {
        IdleServer idle(commandLine.config, setUp);
        PrintAndFlush(detail::CheckMap(*commandLine.mapCheck, idle.server.Game()));
    } else if (commandLine.printsSchema) {
        IdleServer idle(commandLine.config, setUp);
        PrintAndFlush(detail::FormatSchema(idle.server.Game().Describe()));
    } else if (commandLine.backupPath) {
        BackUp(*commandLine.backupPath, commandLine.config);
    } else if (commandLine.copiedPath) {
        CopyStore(*commandLine.copiedPath, commandLine.config);
    } else {
        return Serve(commandLine, setUp) ? 0 : 1;
    }
    return 0;
}

}  // namespace

int RunServer(int argc, char** argv, const std::function<void(Server&)>& setUp) {
    return RunServer(argc, argv, {}, setUp);
}

int RunServer(int argc, char** argv, const std::vector<GameSetting>& settings,
              const std::function<void(Server&)>& setUp) {
    ReplaceClosedStandardStreams();
    try {
        const std::vector<std::string> arguments = Utf8Arguments(argc, argv);
        const auto introduceAndSetUp = [&](Server& server) {
            detail::ServerParts& parts = detail::ServerParts::Of(server);
            std::error_code ignored;
            parts.programName = PathToUtf8(std::filesystem::canonical(detail::PathOfThisProgram(), ignored).stem());
            std::erase(parts.flags.emplace(arguments), kServiceFlag);
            setUp(server);
        };
        const auto run = [&] { return RunCommand(arguments, settings, introduceAndSetUp); };
        // Before the other flags are read, so that a service can report a mistake in them.
        const bool isService = std::ranges::find(arguments, kServiceFlag) != arguments.end();
        return isService ? RunAsService(run) : run();
    } catch (...) {
        detail::StreamWriter(StandardStream::Error, 1)
            .Write({fmt::format("error: {}\n", EscapeControls(CurrentExceptionText()))});
        return 1;
    }
}

}  // namespace tickroom
