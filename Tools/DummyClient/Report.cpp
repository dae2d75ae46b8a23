#include "Tools/DummyClient/Report.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "ServerCore/Base/Text.h"

namespace tickroom {

std::string Report::ToText() const {
    const LatencyHistogram& latency = tally.latency;
    std::string text = fmt::format("connected  {} of {} clients, for {:.1f} s{}\n", clientsConnected, clients, seconds,
                                   completed ? "" : " (cut short)");
    if (latency.Count() > 0) {
        text += fmt::format("latency    p50 {:.1f} ms, p99 {:.1f} ms, p99.9 {:.1f} ms, max {:.1f} ms ({} samples)\n",
                            latency.QuantileMs(0.5), latency.QuantileMs(0.99), latency.QuantileMs(0.999),
                            latency.MaxMs(), latency.Count());
        text += fmt::format("received   {:.0f} bytes and {:.0f} packets a second for each client\n", bytesInPerClientS,
                            packetsInPerClientS);
    }
    if (tally.snapshots > 0)
        text += fmt::format("snapshots  {:.1f} a second, with {:.0f} things in view\n", snapshotsPerClientS,
                            ThingsInView());
    if (tally.resumed > 0)
        text +=
            fmt::format("resumed    {} times, after {:.2f} s at most\n", tally.resumed, ToSeconds(tally.longestOutage));
    text += fmt::format("errors     {}\n", tally.ErrorCount());
    for (const auto& [what, times] : tally.errors) text += fmt::format("  {} x {}\n", times, EscapeControls(what));
    return text;
}

std::string Report::ToJson() const {
    nlohmann::ordered_json causes = nlohmann::ordered_json::object();
    for (const auto& [what, times] : tally.errors) causes[EscapeControls(what)] = times;
    const LatencyHistogram& latency = tally.latency;
    const nlohmann::ordered_json report = {
        {"version", kJsonVersion},
        {"clients", clients},
        {"clients_connected", clientsConnected},
        {"duration_s", seconds},
        {"completed", completed},
        {"errors", tally.ErrorCount()},
        {"errors_by_cause", causes},
        {"latency_ms",
         {{"p50", latency.QuantileMs(0.5)},
          {"p99", latency.QuantileMs(0.99)},
          {"p999", latency.QuantileMs(0.999)},
          {"max", latency.MaxMs()}}},
        {"latency_samples", latency.Count()},
        {"bytes_in_per_client_s", bytesInPerClientS},
        {"packets_in_per_client_s", packetsInPerClientS},
        {"snapshots_per_client_s", snapshotsPerClientS},
        {"things_in_view", ThingsInView()},
        {"resumed", tally.resumed},
        {"longest_outage_s", ToSeconds(tally.longestOutage)},
    };
    return report.dump(2) + "\n";
}

}  // namespace tickroom
