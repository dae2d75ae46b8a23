#include "GameServer/Host/ConfigFile.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "GameServer/Host/Settings.h"
#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Files.h"

namespace tickroom {
namespace {

std::string AsToml(const toml::node& value) {
    std::ostringstream text;
    text << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
    return text.str();
}

std::string UnknownKey(std::string_view key, const toml::node& value, const std::vector<Setting>& settings) {
    if (value.is_table()) return fmt::format("unknown table '{}'; settings are plain keys at the top", key);
    const auto sameFlag = std::ranges::find(settings, fmt::format("--{}", key), &Setting::Flag);
    if (sameFlag != settings.end()) return fmt::format("unknown key '{}'; write it as {}", key, sameFlag->key);
    return fmt::format("unknown key '{}'; --print-config lists the keys", key);
}

// Returns the complaint, if there is one.
std::string Apply(std::string_view key, const toml::node& value, const std::vector<Setting>& settings) {
    const auto setting = std::ranges::find(settings, key, &Setting::key);
    if (setting == settings.end()) return UnknownKey(key, value, settings);

    const bool accepted = setting->kind == Setting::Kind::Text
                              ? value.is_string() && setting->set(value.as_string()->get())
                              : value.is_number() && setting->set(AsToml(value));
    if (accepted) return {};
    const bool needsQuotes = setting->kind == Setting::Kind::Text && !value.is_string();
    return fmt::format("{} must be {}{}, not {}", key, setting->expected, needsQuotes ? ", in quotes" : "",
                       value.is_value() ? AsToml(value) : "a list or a table");
}

}  // namespace

void ReadConfigFile(const std::string& path, ServerConfig& config) {
    toml::table table;
    try {
        table = toml::parse(ReadWholeFile(path, kMaxConfigFileBytes));
    } catch (const toml::parse_error& error) {
        throw Error(fmt::format("{}:{}: {}", path, error.source().begin.line, error.description()));
    }

    const std::vector<Setting> settings = SettingsOf(config);
    for (const auto& [key, value] : table) {
        const std::string complaint = Apply(key.str(), value, settings);
        if (!complaint.empty()) throw Error(fmt::format("{}:{}: {}", path, key.source().begin.line, complaint));
    }
}

std::string FormatConfig(ServerConfig config) {
    std::string text;
    for (const Setting& setting : SettingsOf(config)) {
        const bool quoted = setting.kind == Setting::Kind::Text;
        text += fmt::format("# {}\n{} = {}\n", setting.help, setting.key,
                            quoted ? AsToml(toml::value<std::string>(setting.get())) : setting.get());
    }
    return text;
}

}  // namespace tickroom
