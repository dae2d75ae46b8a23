#include "GameServer/Host/RunServer.h"

#include <cstdio>
#include <fstream>

#include "GameServer/Host/CommandLine.h"
#include "GameServer/Host/Server.h"
#include "GameServer/Room/Replay.h"
#include "ServerCore/Base/ConsoleLogger.h"
#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Files.h"
#include "ServerCore/Base/Process.h"
#include "ServerCore/Base/Text.h"

namespace tickroom {
namespace {

void LogCounters(const Environment& env) {
    std::string line;
    for (const auto& [name, value] : env.counters.Snapshot()) {
        if (value != 0) line += fmt::format(" {}={}", name, value);
    }
    env.log.Info("stopped{}{}", line.empty() ? "" : ";", line);
}

void Serve(const ServerConfig& config, const std::function<void(Server&)>& setUp) {
    const StopSignal stopSignal;
    SilenceProtobufLog();
    const std::size_t fileLimit = RaiseOpenFileLimit();

    const SystemClock clock;
    ConsoleLogger log(config.logLevel);
    Counters counters;
    const Environment env{clock, log, counters};

    Server server(env, config);
    setUp(server);
    server.Start();
    log.Info("Tickroom " TICKROOM_VERSION " started: backend {}, io_threads {}, workers {}, data_dir {}",
             server.GetNetwork().BackendName(), config.network.ioThreads, config.workers, config.dataDir);
    if (fileLimit < config.limits.maxConnections) {
        log.Info("the limit on open files (ulimit -n) allows fewer than {} connections", fileLimit);
    }
    PrintAndFlush(fmt::format("listening on {}\n", server.Address().ToString()));

    stopSignal.Wait();
    log.Info("stopping");
    server.Stop();
    LogCounters(env);
}

// The server is never started: it only lends the game and the workers.
bool Replay(const std::string& path, const ServerConfig& config, const std::function<void(Server&)>& setUp) {
    const SystemClock clock;
    ConsoleLogger log(std::max(config.logLevel, LogLevel::Warning));
    Counters counters;
    Server server({clock, log, counters}, config);
    setUp(server);
    try {
        std::ifstream file(PathFromUtf8(path), std::ios::binary);
        if (!file) throw Error(std::generic_category().message(errno));
        const ReplayResult result = PlayReplay(file, server.Game(), server.Jobs());
        PrintAndFlush(EscapeControls(result.ToText()) + "\n");
        return !result.differsAt;
    } catch (const Error& error) {
        throw Error(fmt::format("cannot replay {}: {}", path, error.what()));
    }
}

}  // namespace

int RunServer(int argc, char** argv, const std::function<void(Server&)>& setUp) {
    try {
        const CommandLine commandLine = ParseCommandLine(Utf8Arguments(argc, argv));
        if (commandLine.answer) {
            PrintAndFlush(*commandLine.answer);
        } else if (commandLine.replayPath) {
            return Replay(*commandLine.replayPath, commandLine.config, setUp) ? 0 : 1;
        } else {
            Serve(commandLine.config, setUp);
        }
        return 0;
    } catch (...) {
        fmt::print(stderr, "error: {}\n", EscapeControls(CurrentExceptionText()));
        return 1;
    }
}

}  // namespace tickroom
