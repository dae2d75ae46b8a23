#include "GameServer/Host/Settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <ios>
#include <limits>
#include <locale>
#include <memory>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Frame.h"
#include "ServerCore/Base/Text.h"

namespace tickroom {
namespace {

constexpr std::array<std::string_view, 5> kLogLevelNames = {"debug", "info", "warning", "error", "off"};
constexpr std::array<std::string_view, 2> kLogFormatNames = {"text", "json"};
constexpr std::size_t kMaxThreads = 256;
constexpr std::size_t kMillion = 1'000'000;
constexpr double kWeekSeconds = 7 * 24 * 3600;
constexpr double kYearSeconds = 366 * 24 * 3600;

template <std::integral Whole>
bool ParseWhole(std::string_view text, Whole& value) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size();
}

// Through a stream, because macOS has no from_chars for fractions before version 26.
bool ParseWhole(std::string_view text, double& value) {
    std::istringstream stream{std::string(text)};
    stream.imbue(std::locale::classic());
    return stream >> std::noskipws >> value && stream.eof();
}

template <class Number>
std::optional<Number> ParseBetween(std::string_view text, Number lowest, Number highest) {
    Number value{};
    return ParseWhole(text, value) && value >= lowest && value <= highest ? std::optional(value) : std::nullopt;
}

Setting Text(std::string_view key, std::string& field, std::string_view help, bool mayBeEmpty = false) {
    const auto set = [&field, mayBeEmpty](std::string_view text) {
        // Only a shell would expand a ~.
        if ((text.empty() && !mayBeEmpty) || text.starts_with('~') || EscapeControls(text) != text) return false;
        field = text;
        return true;
    };
    return {key,
            help,
            Setting::Kind::Text,
            "some UTF-8 text without control characters or a leading ~",
            [&field] { return field; },
            set};
}

Setting OptionalText(std::string_view key, std::string& field, std::string_view help) {
    return Text(key, field, help, true);
}

Setting List(std::string_view key, std::string& field, std::string_view help) {
    Setting setting = OptionalText(key, field, help);
    setting.kind = Setting::Kind::List;
    setting.expected = "a list of texts, or one text with commas";
    return setting;
}

Setting Secret(Setting setting) {
    setting.isSecret = true;
    return setting;
}

Setting Switch(std::string_view key, bool& field, std::string_view help) {
    const auto set = [&field](std::string_view text) {
        if (text == "true" || text == "false") field = text == "true";
        return text == "true" || text == "false";
    };
    return {key, help, Setting::Kind::Switch, "true or false", [&field] { return field ? "true" : "false"; }, set};
}

Setting Count(std::string_view key, std::size_t& field, std::size_t lowest, std::size_t highest,
              std::string_view help) {
    const auto set = [&field, lowest, highest](std::string_view text) {
        const std::optional<std::size_t> value = ParseBetween(text, lowest, highest);
        field = value.value_or(field);
        return value.has_value();
    };
    return {key,
            help,
            Setting::Kind::Number,
            fmt::format("a whole number from {} to {}", lowest, highest),
            [&field] { return std::to_string(field); },
            set};
}

Setting SidePort(std::string_view key, std::size_t& field, std::string_view help) {
    const auto set = [&field, number = Count(key, field, 0, 65'535, help).set](std::string_view text) {
        if (text != "auto" && text != "off") return number(text);
        field = text == "auto" ? kAutomaticPort : kNoPort;
        return true;
    };
    const auto get = [&field] {
        return field == kAutomaticPort ? "auto" : field == kNoPort ? "off" : std::to_string(field);
    };
    return {key, help, Setting::Kind::NumberOrWord, "a port from 0 to 65535, auto or off", get, set};
}

Setting CountOrAuto(std::string_view key, std::size_t& field, std::size_t highest, std::string_view help) {
    const Setting number = Count(key, field, 0, highest, help);
    const auto set = [&field, setNumber = number.set](std::string_view text) {
        if (text == "auto") field = kAutomaticLimit;
        return text == "auto" || setNumber(text);
    };
    const auto get = [&field] { return field == kAutomaticLimit ? "auto" : std::to_string(field); };
    return {key, help, Setting::Kind::NumberOrWord, number.expected + ", or auto", get, set};
}

Setting Days(std::string_view key, Duration& field, std::string_view help) {
    constexpr double kDaySeconds = 24 * 3600;
    const auto set = [&field](std::string_view text) {
        const std::optional<double> days = ParseBetween(text, 0.0, 36'500.0);
        if (days) field = FromSeconds(*days * kDaySeconds);
        return days.has_value();
    };
    const auto get = [&field] { return fmt::format("{}", ToSeconds(field) / kDaySeconds); };
    return {key, help, Setting::Kind::Number, "a number of days from 0 to 36500", get, set};
}

Setting Seconds(std::string_view key, Duration& field, double highest, std::string_view help, double lowest = 0) {
    const auto set = [&field, lowest, highest](std::string_view text) {
        const std::optional<double> value = ParseBetween(text, lowest, highest);
        if (value) field = FromSeconds(*value);
        return value.has_value();
    };
    return {key,
            help,
            Setting::Kind::Number,
            fmt::format("a number of seconds from {} to {}", lowest, highest),
            [&field] { return fmt::format("{}", ToSeconds(field)); },
            set};
}

// The names are in the order of the enumerators.
template <class Enum>
Setting Choice(std::string_view key, Enum& field, std::span<const std::string_view> names, std::string_view help) {
    const auto set = [&field, names](std::string_view text) {
        const auto found = std::ranges::find(names, text);
        if (found != names.end()) field = static_cast<Enum>(found - names.begin());
        return found != names.end();
    };
    return {key,
            help,
            Setting::Kind::Text,
            fmt::format("one of {}", fmt::join(names, ", ")),
            [&field, names] { return std::string(names[static_cast<std::size_t>(field)]); },
            set};
}

std::vector<Setting> GeneralSettingsOf(ServerConfig& config) {
    return {
        Text("host", config.host, "Address or name to listen at; 0.0.0.0 or :: admits other machines"),
        Count("port", config.port, 0, 65'535, "Game port; 0 takes a free one"),
        SidePort("udp_port", config.udpPort,
                 "UDP port for inputs and snapshots, off, or auto for the game port's number"),
        Choice("backend", config.network.backend, kBackendNames, "I/O back end: auto, iocp, uring or asio"),
        Count("workers", config.workers, 1, kMaxThreads, "Threads that run rooms"),
        Count("io_threads", config.network.ioThreads, 1, kMaxThreads, "Threads that run sockets"),
        Seconds("io_gather_s", config.network.gather, 0.1, "How long a busy I/O thread lets packets collect; 0: off"),
        Text("data_dir", config.dataDir, "The one folder that the server writes to"),
        OptionalText("assets_dir", config.assetsDir,
                     "Maps, clips and tables; if empty, those that came with the program"),
        Choice("log_level", config.logLevel, kLogLevelNames, "Least level to log: debug, info, warning, error or off"),
        Choice("log_format", config.logFormat, kLogFormatNames, "text, or json for one object on each line"),
        Count("log_file_bytes", config.logFileBytes, 0, std::size_t{1} << 40,
              "Size at which logs/server.log is rotated; 0: no file"),
        Count("log_files_kept", config.olderLogFiles, 0, 1000, "Rotated log files to keep"),

        OptionalText("tls_cert_file", config.tls.certificateFile, "PEM certificate chain; with the key, turns TLS on"),
        OptionalText("tls_key_file", config.tls.keyFile, "PEM key of that certificate"),
        Switch("tls_optional", config.tls.isOptional, "Also admit clients that do not speak TLS"),
        Switch("guests", config.guests, "Admit players without an account"),
        Switch("passwords", config.passwords, "Let players register and log in with a name and a password"),
        OptionalText("token_secret_file", config.tokenSecretFile,
                     "Secret of your login service; turns token logins on"),
        OptionalText("token_keys_file", config.tokens.keysFile,
                     "Public keys of your login service, as PEM or JWKS; turns token logins on"),
        List("token_audience", config.tokens.audience, "What a token's aud must be, with commas between several"),
        OptionalText("token_issuer", config.tokens.issuer, "What a token's iss must be"),
        Seconds("resume_grace_s", config.resumeGrace, kWeekSeconds, "Time for which a dropped player stays; 0: off"),
        Seconds("save_period_s", config.savePeriod, kWeekSeconds, "Longest time between a room's saves"),
        SidePort("http_port", config.web.port,
                 "Port of the web page and WebSocket, off, or auto for the game port plus 1000"),
        OptionalText("web_dir", config.web.folder, "The page's files; if empty, those that came with the program"),
        List("allowed_origins", config.web.allowedOrigins,
             "Other sites whose pages may connect, with commas between them"),
        List("trusted_proxies", config.proxies.trusted,
             "Addresses and ranges that may name their clients, with commas between them"),
        Switch("proxy_protocol", config.proxies.useProxyProtocol,
               "Read a header of the PROXY protocol from trusted proxies"),
        Text("admin_host", config.admin.host, "Address of the admin HTTP port"),
        SidePort("admin_port", config.admin.port, "Admin HTTP port, off, or auto for the game port plus 2000"),
        OptionalText("admin_token_file", config.admin.tokenFile,
                     "Token for admin requests; if empty, admin.token in the data directory"),

        Secret(OptionalText("database", config.databaseUrl,
                            "postgresql:// URL of the store; if empty, SQLite in the data directory")),
        Secret(OptionalText("redis", config.cluster.redisUrl,
                            "redis:// URL; with the database, makes this one server of a cluster")),
        Seconds("lease_s", config.cluster.lease, 3600, "Silence after which the cluster takes over a server's rooms",
                0.5),
        OptionalText("public_host", config.cluster.publicHost,
                     "Name or address to which the cluster sends clients; if empty, host"),
        Count("public_port", config.cluster.publicPort, 0, 65'535, "Port to which it sends them; 0: the game port"),
        OptionalText("public_url", config.cluster.publicUrl,
                     "ws:// or wss:// URL to which it sends browsers; if empty, the HTTP port at public_host"),

        Count("tick_rate", config.ticksPerSecond, 1, 1000, "Ticks a second in each room"),
        Count("max_rooms", config.maxRooms, 1, kMillion, "Rooms that may be open at once"),
        Seconds("reservation_timeout_s", config.reservationTimeout, 3600, "Time for which a seat is held"),
        Switch("record", config.record, "Write a replay of each room under replays/ in the data directory"),
        Count("record_hash_ticks", config.ticksPerHash, 1, 1000, "Ticks between the state hashes of a replay"),
        Switch("reload_tables", config.reloadTables, "Load a table again when its file changes"),
        Seconds("call_timeout_s", config.callTimeout, 600, "Time for the game to answer a call or an admin route",
                0.001),
        OptionalText("http_client_ca_file", config.httpClient.authorityFile,
                     "PEM certificates that the game's HTTPS requests trust; if empty, the system's"),
        Count("http_client_connections", config.httpClient.maxConnections, 1, 1024,
              "HTTP requests of the game that are under way at once"),
        Switch("load_rooms", config.loadRooms, "Offer the sample's rooms for load tests"),
        Switch("classic", config.classic, "Answer the classic packets"),
        Count("plaza_capacity", config.plazaCapacity, 1, 10'000, "Classic players in one room"),
        Count("run_speed", config.runSpeedCmPerS, 1, kMillion, "Centimetres a second that a classic player runs"),
        OptionalText("plaza_level", config.plazaLevel,
                     "OBJ or glTF from Unreal, in assets_dir, that classic moves are checked against"),

    };
}

std::vector<Setting> LimitSettingsOf(ServerConfig& config) {
    ServiceLimits& limits = config.limits;
    return {
        Count("max_connections", limits.maxConnections, 1, kMillion,
              "Connections to the game port, and to the HTTP port"),
        Count("max_connections_per_address", limits.maxConnectionsPerAddress, 0, kMillion,
              "Connections from one IPv4 address or IPv6 /64, loopback exempt; 0: off"),
        Seconds("login_timeout_s", limits.loginTimeout, kWeekSeconds, "Time from connecting to logging in; 0: off"),
        Seconds("idle_timeout_s", limits.idleTimeout, kWeekSeconds, "Time that a client may send nothing; 0: off"),
        Seconds("peer_timeout_s", limits.peerTimeout, 3600,
                "Time that a client's machine may leave the server unanswered; 0: off"),
        Seconds("close_timeout_s", limits.closeTimeout, 600, "Time for a closing client to read what is left for it"),
        Count("max_packets_per_second", limits.packetsPerSecond, 0, kMillion, "Packets from one client; 0: off"),
        Count("max_packet_burst", limits.packetBurst, 1, kMillion, "Packets that one client may send at once"),
        Count("max_queued_bytes", limits.maxQueuedBytes, kMaxFrameBytes, std::size_t{1} << 30,
              "Bytes that may wait for one client before it is closed"),
        // An escaped character takes six bytes, and the longest line must still fit in a frame.
        Count("max_chat_length", config.chat.maxCharacters, 1, 10'000, "Characters in one chat line"),
        Count("max_chat_per_second", config.chat.linesPerSecond, 0, kMillion, "Chat lines from one player; 0: off"),
        Count("max_chat_burst", config.chat.burst, 1, kMillion, "Chat lines that one player may send at once"),
        Count("max_room_chat_bytes_per_second", config.chat.roomBytesPerSecond, 1, std::size_t{1} << 30,
              "Chat from all the players of one room"),
        Count("max_server_chat_per_second", config.chat.serverLinesPerSecond, 0, kMillion,
              "Lines to the whole server; 0: off"),
    };
}

std::vector<Setting> BudgetSettingsOf(ClientBudgets& budgets) {
    constexpr std::size_t kMostBytes = 1000 * kMillion;
    return {
        CountOrAuto("max_chat_bytes_per_second", budgets.chatBytesPerSecond, kMostBytes,
                    "Chat from one player; auto: 4 KiB, and more with max_chat_per_second; 0: off"),
        CountOrAuto("max_bytes_per_second", budgets.bytesPerSecond, kMostBytes,
                    "Bytes from one client; auto: 256 KiB, and more with max_packets_per_second; 0: off"),
        Count("max_requests_per_second", budgets.requestsPerSecond, 0, kMillion,
              "Joins, lists and changes of account from one client; 0: off"),
        Count("max_calls_per_second", budgets.callsPerSecond, 0, kMillion, "Calls from one client; 0: off"),
        Count("max_listed_rooms_per_second", budgets.listedRoomsPerSecond, 0, 100 * kMillion,
              "Rooms in the lists for one client; 0: off"),
        Count("max_rooms_opened_per_second", budgets.roomsOpenedPerSecond, 0, kMillion,
              "Rooms that one client opens; 0: off"),
        Count("max_rooms_per_player", budgets.roomsPerPlayer, 0, kMillion,
              "Open rooms that one player has opened; 0: off"),
        Count("max_rooms_per_address", budgets.roomsPerAddress, 0, kMillion,
              "Open rooms that were opened from one address; 0: off"),
        Count("max_seats_held_per_second", budgets.seatsHeldPerSecond, 0, kMillion,
              "Seats that one client reserves, or leaves held by dropping; 0: off"),
        CountOrAuto("max_connects_per_second", budgets.connectsPerSecond, kMillion,
                    "New connections from one address; auto: 256, and more with max_connections_per_address; 0: off"),
        CountOrAuto("max_tls_handshakes_per_second", budgets.tlsHandshakesPerSecond, kMillion,
                    "From one address; auto: 50, and more with max_connections_per_address; 0: off"),
        Count("max_download_bytes_per_second", budgets.downloadBytesPerSecond, 0, kMostBytes,
              "The page's files, to one address; 0: off"),
        Count("max_failed_logins_per_account", budgets.failedLoginsPerAccount, 0, kMillion,
              "Wrong passwords at once for one account; 0: off"),
        Count("max_failed_logins_per_address", budgets.failedLoginsPerAddress, 0, kMillion,
              "Wrong passwords at once from one address; 0: off"),
        Count("max_new_accounts_per_address", budgets.newAccountsPerAddress, 0, kMillion,
              "Registrations at once from one address; 0: off"),
    };
}

std::vector<Setting> DiskSettingsOf(DiskSettings& disk) {
    constexpr std::size_t kMostBytes = std::size_t{1} << 60;
    return {
        Count("chat_logs_max_bytes", disk.chatLogs.maxBytes, 0, kMostBytes,
              "Size beyond which the oldest chat logs are deleted; 0: none"),
        Days("chat_logs_max_days", disk.chatLogs.maxAge, "Age at which a chat log is deleted; 0: never"),
        Count("replays_max_bytes", disk.replays.maxBytes, 0, kMostBytes,
              "Size beyond which the oldest replays are deleted; 0: none"),
        Days("replays_max_days", disk.replays.maxAge, "Age at which a replay is deleted; 0: never"),
        Count("backups_max_bytes", disk.backups.maxBytes, 0, kMostBytes,
              "Size beyond which the oldest backups are deleted; 0: none"),
        Days("backups_max_days", disk.backups.maxAge,
             "Age at which a backup is deleted, unless it is the newest; 0: never"),
        Count("min_free_disk_bytes", disk.minFreeBytes, 0, kMostBytes,
              "Free space below which only the store is written; 0: off"),
    };
}

// The bounds, unless they are only those of the type.
template <class Number>
std::string RangeInWords(Number lowest, Number highest) {
    const bool hasLowest = lowest > std::numeric_limits<Number>::lowest();
    if (highest < std::numeric_limits<Number>::max())
        return hasLowest ? fmt::format(" from {} to {}", lowest, highest) : fmt::format(" up to {}", highest);
    return hasLowest ? fmt::format(" of at least {}", lowest) : "";
}

bool IsNameOfAGameSetting(std::string_view name) {
    const auto isLetter = [](char it) { return it >= 'a' && it <= 'z'; };
    const auto isAllowed = [&](char it) { return isLetter(it) || (it >= '0' && it <= '9') || it == '_'; };
    return !name.empty() && isLetter(name.front()) && std::ranges::all_of(name, isAllowed);
}

}  // namespace

// It never moves, since the setting refers to the two texts.
struct GameSetting::Parts {
    Parts(const std::string& name, std::string meaning, Setting unnamed)
        : key(fmt::format("{}.{}", kGameTable, name)), help(std::move(meaning)), setting(std::move(unnamed)) {
        setting.key = key;
        setting.help = help;
    }

    const std::string key;
    const std::string help;
    Setting setting;
};

GameSetting::GameSetting(const std::string& name, std::string& text, std::string help)
    : parts_(std::make_shared<Parts>(name, std::move(help), OptionalText({}, text, {}))) {
    // It need not be a path, so it may begin with a ~.
    parts_->setting.expected = "some UTF-8 text without control characters";
    parts_->setting.set = [&text](std::string_view given) {
        if (EscapeControls(given) != given) return false;
        text = given;
        return true;
    };
}

GameSetting::GameSetting(const std::string& name, bool& isOn, std::string help)
    : parts_(std::make_shared<Parts>(name, std::move(help), Switch({}, isOn, {}))) {}

GameSetting::GameSetting(const std::string& name, double& number, std::string help, double lowest, double highest) {
    const auto set = [&number, lowest, highest](std::string_view text) {
        const std::optional<double> value = ParseBetween(text, lowest, highest);
        number = value.value_or(number);
        return value.has_value();
    };
    parts_ = std::make_shared<Parts>(name, std::move(help),
                                     Setting{.kind = Setting::Kind::Number,
                                             .expected = "a number" + RangeInWords(lowest, highest),
                                             .get = [&number] { return fmt::format("{}", number); },
                                             .set = set});
}

GameSetting::GameSetting(const std::string& name, Duration& time, std::string help)
    : parts_(std::make_shared<Parts>(name, std::move(help), Seconds({}, time, kYearSeconds, {}))) {}

GameSetting::GameSetting(const std::string& name, std::string help, std::int64_t lowest, std::int64_t highest,
                         std::function<std::int64_t()> get, std::function<void(std::int64_t)> set) {
    const auto setFromText = [store = std::move(set), lowest, highest](std::string_view text) {
        const std::optional<std::int64_t> value = ParseBetween(text, lowest, highest);
        if (value) store(*value);
        return value.has_value();
    };
    parts_ = std::make_shared<Parts>(name, std::move(help),
                                     Setting{.kind = Setting::Kind::Number,
                                             .expected = "a whole number" + RangeInWords(lowest, highest),
                                             .get = [read = std::move(get)] { return std::to_string(read()); },
                                             .set = setFromText});
}

GameSetting GameSetting::Secret(const std::string& name, std::string& text, std::string help) {
    GameSetting secret(name, text, std::move(help));
    secret.parts_->setting.isSecret = true;
    return secret;
}

struct detail::GameSettingAccess {
    static const Setting& SettingOf(const GameSetting& own) { return own.parts_->setting; }
};

std::size_t DefaultWorkerCount() {
    return std::clamp<std::size_t>(std::thread::hardware_concurrency(), 2, kMaxThreads);
}

std::string Setting::Flag() const {
    std::string flag = fmt::format("--{}", key);
    std::ranges::replace(flag, '_', '-');
    std::ranges::replace(flag, '.', '-');
    return flag;
}

std::vector<Setting> SettingsOf(ServerConfig& config, std::span<const GameSetting> game) {
    std::vector<Setting> settings;
    for (const auto& group : {GeneralSettingsOf(config), LimitSettingsOf(config), BudgetSettingsOf(config.budgets),
                              DiskSettingsOf(config.disk)})
        settings.insert(settings.end(), group.begin(), group.end());

    for (const GameSetting& own : game) {
        const Setting& setting = detail::GameSettingAccess::SettingOf(own);
        const std::string_view name = setting.key.substr(kGameTable.size() + 1);
        const auto refuse = [name](std::string_view problem) {
            return Error(fmt::format("the game's setting '{}' {}", name, problem));
        };
        if (!IsNameOfAGameSetting(name))
            throw refuse("needs a name of lower-case letters, digits and '_' that begins with a letter");
        if (std::ranges::find(settings, setting.key, &Setting::key) != settings.end()) throw refuse("is there twice");
        if (EscapeControls(setting.help) != setting.help) throw refuse("needs a help text of one line");
        // Otherwise --print-config would write a file that cannot be read.
        if (!setting.set(setting.get())) throw refuse(fmt::format("has a default that is not {}", setting.expected));
        settings.push_back(setting);
    }
    return settings;
}

}  // namespace tickroom
