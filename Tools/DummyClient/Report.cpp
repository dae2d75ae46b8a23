#include "Tools/DummyClient/Report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>
#include <system_error>
#include <vector>

#include "ServerCore/Base/Text.h"

namespace tickroom {

void Report::Add(const Report& other) {
    const double share = static_cast<double>(other.clients) / static_cast<double>(clients + other.clients);
    bytesInPerClientS += (other.bytesInPerClientS - bytesInPerClientS) * share;
    packetsInPerClientS += (other.packetsInPerClientS - packetsInPerClientS) * share;
    snapshotsPerClientS += (other.snapshotsPerClientS - snapshotsPerClientS) * share;
    clients += other.clients;
    clientsConnected += other.clientsConnected;
    seconds = std::min(seconds, other.seconds);
    completed = completed && other.completed;
    tally.Add(other.tally);
    timeline.resize(std::min(timeline.size(), other.timeline.size()));
    for (std::size_t index = 0; index < timeline.size(); ++index) timeline[index].Add(other.timeline[index]);
}

std::vector<std::string> Report::Failures() const {
    std::vector<std::string> failures;
    if (!completed) failures.emplace_back("the run was not finished");
    if (tally.ErrorCount() > thresholds.errors)
        failures.push_back(fmt::format("more errors than {}", thresholds.errors));
    if (thresholds.p99Ms && tally.latency.Count() == 0) failures.emplace_back("no latency was measured");
    if (thresholds.p99Ms && tally.latency.QuantileMs(0.99) > *thresholds.p99Ms)
        failures.push_back(fmt::format("p99 is above {} ms", *thresholds.p99Ms));
    if (thresholds.bytesInPerClientS && bytesInPerClientS > *thresholds.bytesInPerClientS)
        failures.push_back(fmt::format("a client receives more than {} bytes a second", *thresholds.bytesInPerClientS));
    return failures;
}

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
    if (const LatencyHistogram& joins = tally.joinTime; joins.Count() > 0) {
        text += fmt::format("joining    p50 {:.1f} ms, p99 {:.1f} ms, max {:.1f} ms ({} joins)\n",
                            joins.QuantileMs(0.5), joins.QuantileMs(0.99), joins.MaxMs(), joins.Count());
    }
    if (tally.snapshots > 0)
        text += fmt::format("snapshots  {:.1f} a second, with {:.0f} things in view\n", snapshotsPerClientS,
                            ThingsInView());
    if (const LatencyHistogram& gaps = tally.snapshotGap; gaps.Count() > 0) {
        text += fmt::format("gaps       p50 {:.1f} ms, p99 {:.1f} ms, max {:.1f} ms between snapshots\n",
                            gaps.QuantileMs(0.5), gaps.QuantileMs(0.99), gaps.MaxMs());
    }
    if (askedForUdp) text += fmt::format("udp        {:.1f}% of the snapshots\n", 100 * UdpShare());
    if (tally.resumed > 0)
        text +=
            fmt::format("resumed    {} times, after {:.2f} s at most\n", tally.resumed, ToSeconds(tally.longestOutage));
    for (const auto& [what, times] : tally.mischief) text += fmt::format("rude       {} x {}\n", times, what);
    text += fmt::format("errors     {}\n", tally.ErrorCount());
    for (const auto& [what, times] : tally.errors) text += fmt::format("  {} x {}\n", times, EscapeControls(what));
    if (IsOwnBottleneck()) {
        text += fmt::format(
            "note       the dummy client is itself a bottleneck: its bots ran {:.0f} ms late at p99. "
            "Give it more processors and --threads, or lower --decode-percent\n",
            tally.ownLateness.QuantileMs(0.99));
    }
    const std::string noPort = std::make_error_code(std::errc::address_not_available).message();
    if (std::ranges::any_of(tally.errors, [&](const auto& error) { return error.first.ends_with(noPort); })) {
        text +=
            "note       this machine has no local port left: widen net.ipv4.ip_local_port_range, or use more "
            "machines\n";
    }
    for (const std::string& failure : Failures()) text += fmt::format("failed     {}\n", failure);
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
        {"join_ms",
         {{"p50", tally.joinTime.QuantileMs(0.5)},
          {"p99", tally.joinTime.QuantileMs(0.99)},
          {"max", tally.joinTime.MaxMs()}}},
        {"joins", tally.joinTime.Count()},
        {"bytes_in_per_client_s", bytesInPerClientS},
        {"packets_in_per_client_s", packetsInPerClientS},
        {"snapshots_per_client_s", snapshotsPerClientS},
        {"snapshot_gap_ms",
         {{"p50", tally.snapshotGap.QuantileMs(0.5)},
          {"p99", tally.snapshotGap.QuantileMs(0.99)},
          {"max", tally.snapshotGap.MaxMs()}}},
        {"udp_share", UdpShare()},
        {"things_in_view", ThingsInView()},
        {"resumed", tally.resumed},
        {"longest_outage_s", ToSeconds(tally.longestOutage)},
        {"rude", tally.mischief},
        {"own_lateness_p99_ms", tally.ownLateness.QuantileMs(0.99)},
        {"failures", Failures()},
    };
    return report.dump(2) + "\n";
}

}  // namespace tickroom
