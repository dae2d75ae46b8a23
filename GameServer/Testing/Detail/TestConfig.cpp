#include "GameServer/Testing/Detail/TestConfig.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "GameServer/Host/Settings.h"
#include "ServerCore/Base/Error.h"

namespace tickroom::detail {
namespace {

constexpr std::array<std::string_view, 13> kFixedKeys{
    "admin_host",     "admin_port", "backend",       "database",     "host",     "http_port", "io_threads",
    "proxy_protocol", "redis",      "tls_cert_file", "tls_key_file", "udp_port", "workers"};

// A test asks many things while the clock stands still.
void TurnOffRates(ServerConfig& config) {
    config.limits.packetsPerSecond = 0;
    config.chat.linesPerSecond = 0;
    config.chat.serverLinesPerSecond = 0;
    ClientBudgets& budgets = config.budgets;
    budgets.requestsPerSecond = 0;
    budgets.callsPerSecond = 0;
    budgets.listedRoomsPerSecond = 0;
    budgets.roomsOpenedPerSecond = 0;
    budgets.seatsHeldPerSecond = 0;
}

}  // namespace

ServerConfig MakeTestConfig(const Options& settings, const std::string& dataDir) {
    ServerConfig config{.dataDir = dataDir, .logLevel = LogLevel::Debug, .workers = 0};
    config.admin.port = kNoPort;
    config.web.port = kNoPort;
    config.udpPort = kNoPort;
    config.disk.minFreeBytes = 0;
    TurnOffRates(config);

    const std::vector<Setting> known = SettingsOf(config);
    for (const auto& [key, value] : settings) {
        const auto setting = std::ranges::find(known, std::string_view(key), &Setting::key);
        if (setting == known.end()) throw Error(fmt::format("there is no setting '{}'", key));
        if (std::ranges::count(kFixedKeys, key) > 0)
            throw Error(fmt::format("a TestServer has no sockets or threads, so it does not take '{}'", key));
        if (!setting->set(value)) throw Error(fmt::format("{} must be {}", key, setting->expected));
    }
    return config;
}

}  // namespace tickroom::detail
