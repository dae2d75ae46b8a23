#include "Tools/DummyClient/LoadTest.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <utility>

#include "Protocol/PacketCodec.h"
#include "ServerCore/Base/ConsoleLogger.h"
#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Files.h"
#include "ServerCore/Base/Process.h"
#include "ServerCore/Base/StopSignal.h"
#include "ServerCore/Base/Text.h"
#include "ServerCore/Net/Tls.h"
#include "ServerCore/Net/WebSocket.h"
#include "Tools/DummyClient/CapacitySearch.h"
#include "Tools/DummyClient/LoadArguments.h"
#include "Tools/DummyClient/SwarmThreads.h"

namespace tickroom {
namespace {

constexpr Duration kSignalPeriod = std::chrono::milliseconds(20);
// Descriptors that the program needs for itself.
constexpr std::size_t kOwnFiles = 12;
constexpr std::size_t kFilesOfAThread = 4;

class LoadTest {
public:
    LoadTest(LoadArguments arguments, BotFactory makeBot)
        : arguments_(std::move(arguments)), makeBot_(std::move(makeBot)) {}

    bool Run() {
        SilenceProtobufLog();
        const auto clients = static_cast<std::size_t>(arguments_.clients);
        const std::size_t fileLimit = RaiseOpenFileLimit();
        const std::size_t ownFiles = kOwnFiles + kFilesOfAThread * static_cast<std::size_t>(arguments_.threads);
        const std::size_t mostClients = (fileLimit - std::min(fileLimit, ownFiles)) / (arguments_.useUdp ? 2 : 1);
        if (clients > mostClients)
            throw Error(fmt::format("{} clients need more than the {} open files of ulimit -n", clients, fileLimit));
        // Better to learn of a bad path now than after the run.
        Write("", "");
        if (arguments_.findsCapacity)
            return FindCapacity(clients, std::min<std::size_t>(mostClients, LoadArguments::kMaxClients));
        const Report report = RunWith(clients);
        Write(report.ToJson(), report.ToHtml());
        return report.Passed();
    }

private:
    bool FindCapacity(std::size_t first, std::size_t most) {
        CapacitySearch search(first, most);
        std::string limit = "this machine allows no more open files";
        while (const std::optional<std::size_t> clients = search.Next()) {
            const Report report = RunWith(*clients);
            if (isInterrupted_) return false;
            search.Note(*clients, report.Passed());
            if (report.Passed() || search.MostPassed() == 0) Write(report.ToJson(), report.ToHtml());
            if (!report.Passed()) {
                limit = fmt::format("with {}, {}{}", *clients, report.Failures().front(),
                                    report.IsOwnBottleneck() ? ", but the dummy client was itself a bottleneck" : "");
            }
        }
        PrintAndFlush(fmt::format("capacity   {} clients; {}\n", search.MostPassed(), limit));
        return search.MostPassed() > 0;
    }

    Report RunWith(std::size_t clients) {
        ConsoleLogger log(LogLevel::Warning);
        const auto backend =
            static_cast<Backend>(std::ranges::find(kBackendNames, arguments_.backend) - kBackendNames.begin());
        const FilterFactory tls =
            arguments_.useTls ? MakeTlsClient({arguments_.host, arguments_.authorityFile}) : nullptr;
        const SwarmOptions options{
            .server = NetAddress::Resolve(arguments_.host, static_cast<std::uint16_t>(arguments_.port)),
            .usesWebSocket = arguments_.useWebSocket,
            .clients = clients,
            .connectsPerSecond = arguments_.connectsPerSecond,
            .duration = FromSeconds(arguments_.seconds),
            .filter = MakeFilter(tls),
            .tls = tls,
            .delay = std::chrono::milliseconds(arguments_.delayMs),
            .jitter = std::chrono::milliseconds(arguments_.jitterMs),
            .usesUdp = arguments_.useUdp,
            .lossChance = arguments_.lossPercent / 100,
            .decodersInterval = static_cast<std::size_t>(std::lround(100 / arguments_.decodePercent))};
        SwarmThreads swarms(clock_, log, backend, options, makeBot_, static_cast<std::size_t>(arguments_.threads));
        WatchToEnd(swarms, clients);
        Report report = swarms.MakeReport();
        report.askedForUdp = arguments_.useUdp;
        report.thresholds = arguments_.thresholds;
        PrintAndFlush(report.ToText());
        return report;
    }

    FilterFactory MakeFilter(FilterFactory tls) const {
        if (!arguments_.useWebSocket) return tls;
        const bool isIpv6 = arguments_.host.find(':') != std::string::npos;
        const std::string host = isIpv6 ? fmt::format("[{}]", arguments_.host) : arguments_.host;
        return Within(MakeWebSocketClient(fmt::format("{}:{}", host, arguments_.port)), std::move(tls));
    }

    void WatchToEnd(SwarmThreads& swarms, std::size_t clients) {
        bool wasMeasuring = false;
        for (bool isDone = false; !isDone;) {
            if (stopSignal_.WaitFor(kSignalPeriod)) {
                isInterrupted_ = true;
                swarms.WindDown();
            }
            const SwarmThreads::Progress progress = swarms.TakeProgress();
            isDone = progress.isDone;
            if (const std::optional<Moment>& moment = progress.moment) {
                PrintAndFlush(fmt::format("{:5.0f} s  {:6} playing  p99 {:6.1f} ms  {:7.0f} KB/s  {} errors\n",
                                          moment->atS, moment->playing, moment->p99Ms, moment->kilobytesInPerS,
                                          progress.errors));
            }
            if (progress.hasBegunMeasuring && !wasMeasuring) {
                PrintAndFlush(fmt::format("measuring {} clients for {} s\n", clients - progress.finishedBots,
                                          arguments_.seconds));
            }
            wasMeasuring = progress.hasBegunMeasuring;
        }
    }

    void Write(const std::string& json, const std::string& html) const {
        if (!arguments_.jsonPath.empty()) WriteWholeFile(arguments_.jsonPath, json);
        if (!arguments_.htmlPath.empty()) WriteWholeFile(arguments_.htmlPath, html);
    }

    const LoadArguments arguments_;
    const BotFactory makeBot_;
    const StopSignal stopSignal_;
    const SystemClock clock_;
    bool isInterrupted_ = false;
};

}  // namespace

int RunLoadTest(int argc, char** argv, const Scenarios& scenarios) {
    try {
        const std::optional<LoadArguments> arguments = ParseLoadArguments(Utf8Arguments(argc, argv), scenarios);
        return !arguments || LoadTest(*arguments, scenarios.at(arguments->scenario)).Run() ? 0 : 1;
    } catch (...) {
        fmt::print(stderr, "error: {}\n", EscapeControls(CurrentExceptionText()));
        return 2;
    }
}

}  // namespace tickroom
