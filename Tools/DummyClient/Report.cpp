#include "Tools/DummyClient/Report.h"

#include <fmt/core.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include "ServerCore/Base/Error.h"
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
    text += fmt::format("errors     {}\n", tally.ErrorCount());
    for (const auto& [what, times] : tally.errors) text += fmt::format("  {} x {}\n", times, EscapeControls(what));
    return text;
}

std::string Report::ToJson() const {
    using google::protobuf::Struct;
    const auto set = [](Struct& object, const std::string& name, auto number) {
        (*object.mutable_fields())[name].set_number_value(static_cast<double>(number));
    };
    Struct root;
    const auto child = [&](const std::string& name) { return (*root.mutable_fields())[name].mutable_struct_value(); };

    set(root, "version", kJsonVersion);
    set(root, "clients", clients);
    set(root, "clients_connected", clientsConnected);
    set(root, "duration_s", seconds);
    (*root.mutable_fields())["completed"].set_bool_value(completed);
    set(root, "bytes_in_per_client_s", bytesInPerClientS);
    set(root, "packets_in_per_client_s", packetsInPerClientS);
    set(root, "errors", tally.ErrorCount());
    Struct& causes = *child("errors_by_cause");
    for (const auto& [what, times] : tally.errors) set(causes, EscapeControls(what), times);

    Struct& latency = *child("latency_ms");
    set(latency, "p50", tally.latency.QuantileMs(0.5));
    set(latency, "p99", tally.latency.QuantileMs(0.99));
    set(latency, "p999", tally.latency.QuantileMs(0.999));
    set(latency, "max", tally.latency.MaxMs());
    set(root, "latency_samples", tally.latency.Count());

    std::string json;
    google::protobuf::util::JsonPrintOptions options;
    options.add_whitespace = true;
    const auto status = google::protobuf::util::MessageToJsonString(root, &json, options);
    if (!status.ok()) throw Error(fmt::format("cannot write the report as JSON: {}", status.ToString()));
    return json;
}

}  // namespace tickroom
