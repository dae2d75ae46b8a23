#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <cstdio>
#include <optional>

#include "Protocol/PacketCodec.h"
#include "ServerCore/Base/BlockPool.h"
#include "ServerCore/Base/ConsoleLogger.h"
#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Files.h"
#include "ServerCore/Base/Process.h"
#include "ServerCore/Base/Text.h"
#include "ServerCore/Net/Tls.h"
#include "Tools/DummyClient/Scenarios.h"
#include "Tools/DummyClient/Swarm.h"

namespace tickroom {
namespace {

constexpr Duration kProgressPeriod = std::chrono::seconds(1);
constexpr Duration kSignalPeriod = std::chrono::milliseconds(100);

struct Arguments {
    std::string host = "127.0.0.1";
    int port = 7777;
    int clients = 100;
    double seconds = 10;
    double connectsPerSecond = 500;
    std::string scenario = "classic";
    std::string backend = "auto";
    std::string jsonPath;
    bool useTls = false;
    std::string authorityFile;
};

// Nothing when the arguments asked only for help or the version.
std::optional<Arguments> Parse(const std::vector<std::string>& words) {
    Arguments arguments;
    CLI::App app("Load-tests a Tickroom server. Exits with 1 if a client is lost or sees an error.", "DummyClient");
    app.option_defaults()->always_capture_default()->take_last();
    app.set_version_flag("--version", "DummyClient (Tickroom) " TICKROOM_VERSION);
    app.add_option("--host", arguments.host, "The server's address or name");
    app.add_option("--port", arguments.port, "The server's game port")->check(CLI::Range(1, 65'535));
    app.add_option("--clients", arguments.clients, "How many players to simulate")->check(CLI::Range(1, 1'000'000));
    app.add_option("--duration", arguments.seconds, "Seconds to measure for, from the end of the ramp-up")
        ->check(CLI::Range(0.0, 1e6));
    app.add_option("--ramp-rate", arguments.connectsPerSecond, "Connections a second during the ramp-up")
        ->check(CLI::Range(0.1, 1e6));
    app.add_option("--scenario", arguments.scenario, "What the players do")->check(CLI::IsMember(BuiltInScenarios()));
    app.add_option("--backend", arguments.backend, "This program's own I/O back end")
        ->check(CLI::IsMember(std::vector<std::string>(kBackendNames.begin(), kBackendNames.end())));
    CLI::Option* tls = app.add_flag("--tls", arguments.useTls, "Use TLS, and verify the certificate for the host");
    app.add_option("--tls-ca-file", arguments.authorityFile, "Trust these certificates, and not the system's")
        ->needs(tls)
        ->type_name("FILE");
    app.add_option("--json", arguments.jsonPath, "Also write the summary to this file")->type_name("FILE");
    try {
        app.parse(std::vector(words.rbegin(), words.rend()));  // CLI11 takes them last first
    } catch (const CLI::Success& request) {
        app.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw Error(fmt::format("{}; see --help", error.what()));
    }
    // A range lets "nan" through.
    if (std::isnan(arguments.seconds + arguments.connectsPerSecond)) throw Error("nan is not a duration or a rate");
    return arguments;
}

void RunToEnd(Swarm& swarm, const Clock& clock, const StopSignal& stopSignal, double seconds) {
    const TimePoint start = clock.Now();
    TimePoint progressAt = start + kProgressPeriod;
    TimePoint signalAt = start;
    const Tally& tally = swarm.GetTally();

    for (Swarm::Phase phase = Swarm::Phase::RampingUp; phase != Swarm::Phase::Done;) {
        const Swarm::Phase before = std::exchange(phase, swarm.Step(kSignalPeriod));
        if (phase == Swarm::Phase::Measuring && before != phase) {
            PrintAndFlush(fmt::format("measuring {} clients for {} s\n", tally.playing, seconds));
        }

        const TimePoint now = clock.Now();
        if (now >= signalAt) {
            signalAt = now + kSignalPeriod;
            if (stopSignal.WaitFor(Duration::zero())) swarm.WindDown();
        }
        if (now >= progressAt) {
            progressAt = std::max(progressAt + kProgressPeriod, now);
            PrintAndFlush(fmt::format("{:5.0f} s  {:6} playing  p99 {:6.1f} ms  {} errors\n", ToSeconds(now - start),
                                      tally.playing, tally.latency.QuantileMs(0.99), tally.ErrorCount()));
        }
    }
}

bool Run(const Arguments& arguments) {
    const StopSignal stopSignal;
    SilenceProtobufLog();
    const auto clients = static_cast<std::size_t>(arguments.clients);
    if (const std::size_t fileLimit = RaiseOpenFileLimit(); clients >= fileLimit) {
        throw Error(fmt::format("{} clients need more than the {} open files of ulimit -n", clients, fileLimit));
    }
    // Better to learn of a bad path now than after the run.
    if (!arguments.jsonPath.empty()) WriteWholeFile(arguments.jsonPath, "");

    const BlockPool pool;
    const SystemClock clock;
    ConsoleLogger log(LogLevel::Warning);
    Counters counters;
    const auto backend =
        static_cast<Backend>(std::ranges::find(kBackendNames, arguments.backend) - kBackendNames.begin());
    // Gathering would add its pause to the latencies.
    Network network({clock, log, counters}, {.backend = backend, .gather = Duration::zero()});

    Swarm swarm(network,
                {.server = NetAddress::Resolve(arguments.host, static_cast<std::uint16_t>(arguments.port)),
                 .clients = clients,
                 .connectsPerSecond = arguments.connectsPerSecond,
                 .duration = FromSeconds(arguments.seconds),
                 .filter = arguments.useTls ? MakeTlsClient({arguments.host, arguments.authorityFile}) : nullptr},
                BuiltInScenarios().at(arguments.scenario));
    RunToEnd(swarm, clock, stopSignal, arguments.seconds);

    const Report report = swarm.MakeReport();
    PrintAndFlush(report.ToText());
    if (!arguments.jsonPath.empty()) WriteWholeFile(arguments.jsonPath, report.ToJson());
    return report.Passed();
}

}  // namespace
}  // namespace tickroom

int main(int argc, char** argv) {
    using namespace tickroom;
    try {
        const std::optional<Arguments> arguments = Parse(Utf8Arguments(argc, argv));
        return !arguments || Run(*arguments) ? 0 : 1;
    } catch (...) {
        fmt::print(stderr, "error: {}\n", EscapeControls(CurrentExceptionText()));
        return 2;
    }
}
