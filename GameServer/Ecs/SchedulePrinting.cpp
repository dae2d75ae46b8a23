#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "GameServer/Ecs/Detail/Storage.h"
#include "GameServer/Ecs/Detail/SystemOrder.h"
#include "ServerCore/Base/Text.h"

namespace tickroom {
namespace {

bool StartsStage(const std::vector<SystemInfo>& systems, std::size_t index) {
    return index == 0 || index == systems.size() || systems[index].options.layer != systems[index - 1].options.layer ||
           systems[index].options.once != systems[index - 1].options.once;
}

std::string Status(const SystemInfo& system) {
    if (system.state != SystemState::Active) return system.state == SystemState::Pending ? "pending" : "disabled";
    if (system.runs == 0) return "not run yet";
    if (system.totalTime == Duration::zero()) return fmt::format("{} runs", system.runs);
    return fmt::format("last {:.3f} ms, mean {:.3f} ms", ToMilliseconds(system.lastTime),
                       ToMilliseconds(system.totalTime) / static_cast<double>(system.runs));
}

std::string Title(const SystemOptions& options) {
    return options.group.empty() ? options.name : fmt::format("{} [{}]", options.name, options.group);
}

// For a quoted Graphviz string.
std::string Escape(const std::string& text) {
    std::string escaped;
    for (const char character : EscapeControls(text)) {
        if (character == '"' || character == '\\') escaped += '\\';
        escaped += character;
    }
    return escaped;
}

}  // namespace

std::vector<SystemInfo> Schedule::Systems() const {
    detail::StorageOf(world_).RequireUnshared("describe the schedule");
    std::vector<SystemInfo> systems;
    for (const detail::Stage& stage : order_->Plan()) {
        const std::size_t first = systems.size();
        for (const detail::SystemEntry* entry : stage.systems) {
            systems.push_back(
                {entry->options, entry->State(), {}, entry->runs, entry->lastTime, entry->totalTime, entry->lastBegan});
        }
        for (std::size_t index = 0; index < stage.systems.size(); ++index) {
            for (const std::uint32_t follower : stage.graph.followers[index]) {
                systems[first + follower].after.push_back(stage.systems[index]->options.name);
            }
        }
    }
    return systems;
}

std::string Schedule::ToText() const {
    const std::vector<SystemInfo> systems = Systems();
    std::string text;
    const auto line = [&](const std::string& words) { text += EscapeControls(words) + '\n'; };
    for (std::size_t index = 0; index < systems.size(); ++index) {
        const SystemInfo& system = systems[index];
        if (StartsStage(systems, index)) line(LayerName(system.options.layer) + (system.options.once ? ", once" : ""));
        const std::string after = system.after.empty() ? "" : fmt::format("; after {}", fmt::join(system.after, ", "));
        line(fmt::format("  {}: {}{}", Title(system.options), Status(system), after));
        if (StartsStage(systems, index + 1)) line("  (flush)");
    }
    return text;
}

std::string Schedule::ToGraphviz() const {
    const std::vector<SystemInfo> systems = Systems();
    std::string text = "digraph schedule {\n  node [shape=box];\n";
    std::string edges;
    std::map<std::string, std::size_t> indexByName;
    std::size_t stage = 0;
    for (std::size_t index = 0; index < systems.size(); ++index) {
        const SystemInfo& system = systems[index];
        if (StartsStage(systems, index)) {
            text += fmt::format("  subgraph cluster_{} {{\n    label=\"{}{}\";\n", ++stage,
                                Escape(LayerName(system.options.layer)), system.options.once ? ", once" : "");
        }
        text += fmt::format("    s{} [label=\"{}\\n{}\"{}];\n", index, Escape(Title(system.options)), Status(system),
                            system.state == SystemState::Active ? "" : " style=dashed");
        indexByName[system.options.name] = index;

        for (const std::string& name : system.after) edges += fmt::format("  s{} -> s{};\n", indexByName[name], index);
        if (system.after.empty() && stage > 1) edges += fmt::format("  flush{} -> s{};\n", stage - 1, index);
        const auto waitsForThis = [&](const SystemInfo& other) {
            return std::ranges::count(other.after, system.options.name) > 0;
        };
        if (std::ranges::none_of(systems, waitsForThis)) edges += fmt::format("  s{} -> flush{};\n", index, stage);

        if (StartsStage(systems, index + 1))
            text += fmt::format("    flush{} [label=flush shape=oval];\n  }}\n", stage);
    }
    return text + edges + "}\n";
}

}  // namespace tickroom
