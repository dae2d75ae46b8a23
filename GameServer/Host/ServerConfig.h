#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>

#include "ServerCore/Base/Logger.h"
#include "ServerCore/Base/TokenBucket.h"
#include "ServerCore/Net/Network.h"
#include "ServerCore/Net/ServiceLimits.h"

namespace tickroom {

// How much players may say.
struct ChatLimits {
    std::size_t maxCharacters = 1000;
    // For each player. 0: off.
    std::size_t linesPerSecond = 4;
    std::size_t burst = 20;
    // For all the speakers of one room together.
    std::size_t roomBytesPerSecond = 65'536;
    // For all who speak to the whole server together. 0: off.
    std::size_t serverLinesPerSecond = 10;

    TokenBucket MakeBudget(TimePoint now) const {
        return {static_cast<double>(linesPerSecond), static_cast<double>(burst), now};
    }
};

// The certificate with which the server speaks TLS.
struct TlsSettings {
    // PEM files. TLS is on when both are given.
    std::string certificateFile;
    std::string keyFile;
    // Whether clients that do not speak TLS are admitted too.
    bool isOptional = false;
};

// Values for the admin, HTTP or UDP port, in place of a number. An automatic port is derived from the game port.
inline constexpr std::size_t kAutomaticPort = 65'536;
inline constexpr std::size_t kNoPort = 65'537;

// The operator's HTTP port. The automatic one is the game port plus 2000.
struct AdminSettings {
    std::string host = "127.0.0.1";
    std::size_t port = kAutomaticPort;
    std::string tokenFile;
};

// The port of the web page and of WebSocket. The automatic one is the game port plus 1000.
struct WebSettings {
    std::size_t port = kAutomaticPort;
    std::string folder;  // UTF-8; if empty, share/tickroom/web beside the folder of the program
    std::string allowedOrigins;
};

// How a server takes part in a cluster.
struct ClusterSettings {
    // If this is set, the servers that have the same database form a cluster.
    std::string redisUrl;
    // A server that has not been heard from for this long loses its players and rooms to the others.
    Duration lease = std::chrono::seconds(5);
    // Where other servers redirect clients to reach this one. If empty or 0, the address at which this one listens.
    std::string publicHost;
    std::size_t publicPort = 0;
    std::string publicUrl;
};

// Which proxies may tell the server a client's real address.
struct ProxySettings {
    // Addresses and ranges, with commas between them. Only these are believed when they name their client.
    std::string trusted;
    // Whether they do so with the PROXY protocol.
    bool useProxyProtocol = false;
};

// For tokens from a login service, beside ServerConfig::tokenSecretFile.
struct TokenSettings {
    std::string keysFile;
    // One or more, with commas between them.
    std::string audience;
    std::string issuer;
};

// A value for a limit in ClientBudgets, in place of a number. It stands for the default, which grows with a related
// limit and is off when that is off. --help names the related limit of each.
inline constexpr std::size_t kAutomaticLimit = static_cast<std::size_t>(-1);

// What one client may cost, beyond ServiceLimits and ChatLimits. 0 turns any of them off.
struct ClientBudgets {
    std::size_t bytesPerSecond = kAutomaticLimit;
    std::size_t chatBytesPerSecond = kAutomaticLimit;
    std::size_t requestsPerSecond = 5;
    std::size_t listedRoomsPerSecond = 5000;
    std::size_t roomsOpenedPerSecond = 2;
    std::size_t seatsHeldPerSecond = 10;
    std::size_t roomsPerPlayer = 128;
    std::size_t failedLoginsPerAccount = 10;

    // For one address.
    std::size_t connectsPerSecond = kAutomaticLimit;
    std::size_t tlsHandshakesPerSecond = kAutomaticLimit;
    std::size_t downloadBytesPerSecond = std::size_t{32} * 1024 * 1024;
    std::size_t roomsPerAddress = 1024;
    std::size_t failedLoginsPerAddress = 50;
    std::size_t newAccountsPerAddress = 512;

    // For one client.
    std::size_t callsPerSecond = 20;
};

// How much of one kind of file is kept. 0 is no cap.
struct Retention {
    std::size_t maxBytes = 0;
    Duration maxAge{};

    bool IsCapped() const { return maxBytes > 0 || maxAge > Duration::zero(); }
};

// How much of the disk the server's files may take.
struct DiskSettings {
    Retention chatLogs;
    Retention replays;
    Retention backups;
    // With less than this free, only the store is written.
    std::size_t minFreeBytes = std::size_t{256} * 1024 * 1024;
};

// For the game's requests to its backend.
struct HttpClientSettings {
    // PEM certificates to trust. If empty, the system's.
    std::string authorityFile;
    std::size_t maxConnections = 16;
};

inline constexpr std::string_view kStoreFileName = "store.sqlite3";

// One worker for each processor. There are at least two, so that a slow room does not delay the others.
std::size_t DefaultWorkerCount();

// Every setting of a server. Each is also a flag and a key of the config file. --help gives their names and meanings.
struct ServerConfig {
    std::string host = "127.0.0.1";
    std::size_t port = 7777;
    std::string dataDir = "data";  // UTF-8
    std::string assetsDir;         // UTF-8; if empty, share/tickroom/assets beside the folder of the program
    LogLevel logLevel = LogLevel::Info;
    LogFormat logFormat = LogFormat::Text;
    std::size_t logFileBytes = std::size_t{64} * 1024 * 1024;
    std::size_t olderLogFiles = 9;
    std::size_t workers = DefaultWorkerCount();
    NetworkOptions network;

    TlsSettings tls;
    AdminSettings admin;
    WebSettings web;
    // The URL of PostgreSQL. If empty, the store is SQLite in the data directory.
    std::string databaseUrl;
    ClusterSettings cluster;
    bool guests = true;
    bool passwords = true;
    std::string tokenSecretFile;
    Duration resumeGrace = std::chrono::seconds(30);
    Duration savePeriod = std::chrono::seconds(30);

    ServiceLimits limits;
    ChatLimits chat;

    std::size_t ticksPerSecond = 20;
    std::size_t maxRooms = 10'000;
    Duration reservationTimeout = std::chrono::seconds(15);
    bool record = false;
    std::size_t ticksPerHash = 20;

    bool classic = true;
    std::size_t plazaCapacity = 100;
    std::size_t runSpeedCmPerS = 500;

    ProxySettings proxies{};
    TokenSettings tokens{};
    ClientBudgets budgets{};
    DiskSettings disk{};
    // For a game to read: whether to offer the room types that are only for load tests.
    bool loadRooms = true;
    // After this, a client's call or an operator's request to a game's route fails.
    Duration callTimeout = std::chrono::seconds(10);
    bool reloadTables = true;
    HttpClientSettings httpClient{};
    // An OBJ or glTF file from Unreal, among the assets. Empty for a plaza without walls.
    std::string plazaLevel{};
    // The port of the UDP lanes. The automatic one has the same number as the game port.
    std::size_t udpPort = kAutomaticPort;

    Duration TickPeriod() const { return FromSeconds(1.0 / static_cast<double>(ticksPerSecond)); }
    // Every line goes to every client, so a burst must stay well under what a client may have waiting.
    double RoomChatBurstBytes() const {
        return static_cast<double>(std::min(2 * chat.roomBytesPerSecond, limits.maxQueuedBytes / 4));
    }
};

}  // namespace tickroom
