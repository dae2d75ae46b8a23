#include "Tools/DummyClient/LoadArguments.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "ServerCore/Base/Error.h"
#include "ServerCore/Net/Network.h"

namespace tickroom {

std::optional<LoadArguments> ParseLoadArguments(const std::vector<std::string>& words, const Scenarios& scenarios) {
    LoadArguments arguments;
    CLI::App app("Load-tests a Tickroom server. Exits with 1 if the run exceeds a threshold.", "DummyClient");
    // A path may begin with a slash.
    app.allow_windows_style_options(false);
    app.option_defaults()->always_capture_default()->take_last();
    app.set_version_flag("--version", "DummyClient (Tickroom) " TICKROOM_VERSION);
    app.add_option("--host", arguments.host, "The server's address or name");
    app.add_option("--port", arguments.port, "The server's game port")->check(CLI::Range(1, 65'535));
    app.add_option("--clients", arguments.clients, "How many players to simulate")
        ->check(CLI::Range(1, LoadArguments::kMaxClients));
    app.add_option("--duration", arguments.seconds, "Seconds to measure for, from the end of the ramp-up")
        ->check(CLI::Range(0.0, 1e6));
    app.add_option("--ramp-rate", arguments.connectsPerSecond, "Connections a second during the ramp-up")
        ->check(CLI::Range(0.1, 1e6));
    if (!scenarios.contains(arguments.scenario) && !scenarios.empty()) arguments.scenario = scenarios.begin()->first;
    app.add_option("--scenario", arguments.scenario, "What the players do")->check(CLI::IsMember(scenarios));
    app.add_option("--backend", arguments.backend, "This program's own I/O back end")
        ->check(CLI::IsMember(std::vector<std::string>(kBackendNames.begin(), kBackendNames.end())));
    CLI::Option* webSocket =
        app.add_flag("--websocket", arguments.useWebSocket, "Connect as a browser does; --port is then the HTTP port");
    CLI::Option* udp = app.add_flag("--udp", arguments.useUdp, "Take the server's UDP lane for inputs and snapshots")
                           ->excludes(webSocket);
    CLI::Option* tls = app.add_flag("--tls", arguments.useTls, "Use TLS, and verify the certificate for the host");
    app.add_option("--tls-ca-file", arguments.authorityFile, "Trust these certificates, and not the system's")
        ->needs(tls)
        ->type_name("FILE");
    app.add_option("--json", arguments.jsonPath, "Also write the summary to this file")->type_name("FILE");
    app.add_option("--html", arguments.htmlPath, "Also write a page with plots to this file")->type_name("FILE");
    app.add_option("--delay-ms", arguments.delayMs, "Add this to each round trip")->check(CLI::Range(0, 2000));
    app.add_option("--jitter-ms", arguments.jitterMs, "Add up to this much more, at random")
        ->check(CLI::Range(0, 2000));
    app.add_option("--loss-percent", arguments.lossPercent, "Lose this share of the datagrams, in each direction")
        ->needs(udp)
        ->check(CLI::Range(0.0, 100.0));
    app.add_option("--threads", arguments.threads, "Threads that share the players")->check(CLI::Range(1, 256));
    app.add_option("--decode-percent", arguments.decodePercent,
                   "The share of the players that decode what they see; the others only acknowledge it")
        ->check(CLI::Range(0.01, 100.0));
    Thresholds& thresholds = arguments.thresholds;
    CLI::Option* p99 =
        app.add_option("--max-p99-ms", thresholds.p99Ms, "Fail above this latency")->check(CLI::Range(0.0, 1e6));
    app.add_option("--max-bytes-per-client", thresholds.bytesInPerClientS, "Fail if a client receives more in a second")
        ->check(CLI::Range(0.0, 1e12));
    app.add_option("--max-errors", thresholds.errors, "Fail with more errors than this")
        ->check(CLI::Range(0, 1'000'000'000));
    app.add_flag("--find-capacity", arguments.findsCapacity, "Search from --clients for the most that pass")
        ->needs(p99);
    try {
        app.parse(std::vector(words.rbegin(), words.rend()));  // CLI11 takes them last first
    } catch (const CLI::Success& request) {
        app.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw Error(fmt::format("{}; see --help", error.what()));
    }
    // A range lets "nan" through.
    if (std::isnan(arguments.seconds + arguments.connectsPerSecond + arguments.lossPercent + arguments.decodePercent +
                   thresholds.p99Ms.value_or(0) + thresholds.bytesInPerClientS.value_or(0))) {
        throw Error("nan is not a duration, a rate, a share or a threshold");
    }
    return arguments;
}

}  // namespace tickroom
