#include "GameServer/Store/PostgresStore.h"

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Store/PasswordLogins.h"

namespace tickroom::detail {
namespace {

constexpr std::size_t kMaxStatementBytes = std::size_t{16} * 1024 * 1024;

// Each takes the schema from its index to the next version. Append; never edit one that has been released.
// Keys and logins are bytea, since a text could hold neither a zero nor what is not UTF-8.
using Migration = void (*)(Postgres&);
constexpr Migration kMigrations[] = {
    [](Postgres& database) {
        if (database.Run("SELECT 1::bigint FROM pg_namespace WHERE nspname = 'tickroom'").empty())
            database.Run("CREATE SCHEMA tickroom");
        database.Run(
            "CREATE TABLE meta AS SELECT 0::bigint AS version, gen_random_uuid()::text AS cluster_id, "
            "gen_random_uuid()::text || gen_random_uuid()::text AS ticket_secret");
        database.Run("ALTER TABLE meta ADD PRIMARY KEY (cluster_id)");
        database.Run(
            "CREATE TABLE accounts (id bigserial PRIMARY KEY, login bytea NOT NULL UNIQUE, name bytea NOT NULL, "
            "password_hash bytea NOT NULL)");
        database.Run(
            "CREATE TABLE servers (epoch bigserial PRIMARY KEY, host text NOT NULL, port bigint NOT NULL, "
            "url text NOT NULL)");
        for (const char* table : {"characters", "bans", "game_data"})
            database.Run(fmt::format("CREATE TABLE {} (key bytea PRIMARY KEY, value bytea NOT NULL)", table));
        for (const char* table : {"checkpoints", "sessions"}) {
            database.Run(
                fmt::format("CREATE TABLE {} (key bytea PRIMARY KEY, value bytea NOT NULL, "
                            "owner bigint NOT NULL DEFAULT 0, is_loaded boolean NOT NULL DEFAULT true)",
                            table));
            database.Run(fmt::format("CREATE INDEX ON {} (owner) WHERE NOT is_loaded", table));
        }
    },
    // PasswordLogins.h explains the aliases. Of two accounts that would have the same, the older gets it. Servers of
    // version 0.1.0 that are running go on as before.
    [](Postgres& database) {
        database.Run("ALTER TABLE accounts ADD known_addresses bytea NOT NULL DEFAULT '', ADD alias bytea");
        database.Run("CREATE UNIQUE INDEX accounts_by_alias ON accounts (alias) WHERE alias IS NOT NULL");
        const std::string select = "SELECT id, login FROM accounts WHERE id > $1 ORDER BY id LIMIT 1000";
        for (Postgres::Rows rows = database.Run(select, {std::uint64_t{0}}); !rows.empty();
             rows = database.Run(select, {std::uint64_t{std::stoull(rows.back()[0])}})) {
            for (const std::vector<std::string>& row : rows) {
                const std::optional<std::string> alias = AliasOf(row[1]);
                if (!alias) continue;
                database.Run(
                    "UPDATE accounts SET alias = $1 WHERE id = $2 AND NOT EXISTS (SELECT FROM accounts WHERE login = "
                    "$1 OR alias = $1)",
                    {*alias, std::uint64_t{std::stoull(row[0])}});
            }
        }
    },
    // AccountTable.h explains the owners, and FoldNames fills in the names. Older servers that are running go on.
    [](Postgres& database) {
        database.Run("ALTER TABLE accounts ADD owner bigint, ADD folded_name bytea");
        database.Run("CREATE INDEX accounts_by_owner ON accounts (owner) WHERE owner IS NOT NULL");
        database.Run("CREATE INDEX accounts_by_name ON accounts (folded_name)");
        database.Run("ALTER TABLE servers ADD last_commit bigint NOT NULL DEFAULT 0");
    },
};

bool HasOwners(Shelf shelf) {
    return shelf == Shelf::Sessions || shelf == Shelf::Checkpoints;
}

}  // namespace

PostgresStore::PostgresStore(std::string url, Use use)
    : use_(use), database_(std::move(url), [this](Postgres& database) { SetUpConnection(database); }) {
    if (use_ == Use::Reading) return;
    database_.InTransaction([&] { Migrate(); });
    hasOpened_ = true;
    FoldNames();
    if (use_ == Use::InCluster) {
        IndexOwners();
        return;
    }
    // A server that is only cut off has lost its lock, and must not write when it comes back.
    database_.Run("DELETE FROM servers");
    Register({});
}

void PostgresStore::SetUpConnection(Postgres& database) {
    // A server that is paused within a transaction must not keep the others from revoking it, and one that has vanished
    // must lose its lock.
    for (const char* setting : {"search_path = tickroom", "idle_in_transaction_session_timeout = '3s'",
                                "lock_timeout = '5s'", "default_transaction_isolation = 'read committed'",
                                "tcp_keepalives_idle = 5", "tcp_keepalives_interval = 2", "tcp_keepalives_count = 3"}) {
        database.Run(fmt::format("SET {}", setting));
    }
    // Planning a statement for each set of values takes longer than running it. A plan that is kept must not scan a
    // table that was small when it was made, and the cost that forbids such scans would set off the compiler.
    for (const char* setting : {"plan_cache_mode = force_generic_plan", "enable_seqscan = off", "jit = off"})
        database.Run(fmt::format("SET {}", setting));
    if (use_ == Use::Reading) return;
    NameConnection(database);
    if (database.Run("SHOW synchronous_commit")[0][0] == "off") database.Run("SET synchronous_commit = on");

    // Later, its own lost connection may still hold the lock; the epoch is what protects the data.
    const char* sharing = use_ == Use::InCluster ? "_shared" : "";
    try {
        database.Run(fmt::format("SELECT pg_{}advisory_lock{}($1)", hasOpened_ ? "try_" : "", sharing), {kUseLock});
    } catch (const Error&) {
        if (hasOpened_) throw;
        throw Error("another server is using this database; servers that share one all need the same --redis");
    }
}

std::size_t PostgresStore::KnownVersion() {
    const bool isNew =
        database_.Run("SELECT 1::bigint FROM pg_tables WHERE schemaname = 'tickroom' AND tablename = 'meta'").empty();
    const std::size_t found = isNew ? 0 : std::stoull(database_.Run("SELECT version FROM meta").at(0).at(0));
    if (found > std::size(kMigrations)) {
        throw Error(
            fmt::format("the database has schema version {}, and this program knows {}: a newer server wrote it", found,
                        std::size(kMigrations)));
    }
    return found;
}

void PostgresStore::Migrate() {
    LockOwners();
    for (std::size_t version = KnownVersion(); version < std::size(kMigrations); ++version) {
        kMigrations[version](database_);
        database_.Run("UPDATE meta SET version = $1", {version + 1});
    }
    const Postgres::Rows rows = database_.Run("SELECT cluster_id, ticket_secret FROM meta");
    secrets_ = {rows.at(0).at(0), rows.at(0).at(1)};
}

// Until the end of the transaction. With it, a room and its players lose and find their owner together.
void PostgresStore::LockOwners() {
    database_.Run("SELECT pg_advisory_xact_lock($1)", {kOwnersLock});
}

void PostgresStore::RequireOwnRow(const Postgres::Rows& found) {
    if (found.empty()) throw Superseded("another server has taken this one's place in the database");
}

void PostgresStore::InOwnEpoch(const std::function<void()>& write) {
    database_.InTransaction([&] {
        RequireOwnRow(database_.Run("SELECT epoch FROM servers WHERE epoch = $1 FOR KEY SHARE", {epoch_}));
        write();
    });
}

std::optional<Account> PostgresStore::FindAccount(const std::string& login) {
    // A server of version 0.1.0 may have registered a login that is another account's alias.
    const Postgres::Rows rows = database_.Run(
        "SELECT id, login, name, password_hash, known_addresses FROM accounts WHERE login = $1 OR alias = $1 ORDER BY "
        "login <> $1",
        {login});
    if (rows.empty()) return std::nullopt;
    return Account{std::stoull(rows[0][0]), rows[0][1], rows[0][2], rows[0][3], rows[0][4]};
}

std::optional<Account> PostgresStore::CreateAccount(Account account) {
    const Postgres::Rows rows = database_.Run(
        "INSERT INTO accounts (login, name, password_hash, known_addresses, folded_name) "
        "SELECT $1::bytea, $2::bytea, $3::bytea, $4::bytea, $5::bytea "
        "WHERE NOT EXISTS (SELECT FROM accounts WHERE alias = $1) ON CONFLICT (login) DO NOTHING RETURNING id",
        {account.login, account.name, account.passwordHash, account.knownAddresses, NameKeyOf(account.name)});
    if (rows.empty()) return std::nullopt;
    account.id = std::stoull(rows[0][0]);
    return account;
}

bool PostgresStore::SetPasswordHash(std::uint64_t account, const std::string& hash) {
    return !database_.Run("UPDATE accounts SET password_hash = $1 WHERE id = $2 RETURNING id", {hash, account}).empty();
}

void PostgresStore::SetKnownAddresses(std::uint64_t account, const std::string& addresses) {
    database_.Run("UPDATE accounts SET known_addresses = $1 WHERE id = $2", {addresses, account});
}

std::optional<std::string> PostgresStore::Get(Shelf shelf, const std::string& key) {
    Postgres::Rows rows = database_.Run(fmt::format("SELECT value FROM {} WHERE key = $1", NameOf(shelf)), {key});
    return rows.empty() ? std::nullopt : std::optional(std::move(rows[0][0]));
}

std::vector<std::string> PostgresStore::Keys(Shelf shelf) {
    std::vector<std::string> keys;
    for (auto& row : database_.Run(fmt::format("SELECT key FROM {} ORDER BY key", NameOf(shelf))))
        keys.push_back(std::move(row[0]));
    return keys;
}

void PostgresStore::Commit(const WriteBatch& batch) {
    InOwnEpoch([&] { Write(batch); });
}

// A session is there before its character is written, and until afterwards.
void PostgresStore::Write(const WriteBatch& batch) {
    for (const Shelf shelf : {Shelf::Sessions, Shelf::Characters, Shelf::Checkpoints, Shelf::Bans, Shelf::GameData})
        PutAll(batch, shelf);
    std::map<Shelf, std::vector<std::string_view>> erased;
    for (const auto& [place, value] : batch.rows) {
        if (!value) erased[place.first].push_back(place.second);
    }
    static_assert(Shelf::Characters < Shelf::Sessions);
    for (const auto& [shelf, keys] : erased) Erase(shelf, keys);
}

void PostgresStore::PutAll(const WriteBatch& batch, Shelf shelf) {
    std::vector<std::string_view> keys;
    std::vector<std::string_view> values;
    std::size_t sizeBytes = 0;
    for (const auto& [place, value] : batch.rows) {
        if (place.first != shelf || !value) continue;
        keys.push_back(place.second);
        values.push_back(*value);
        sizeBytes += place.second.size() + value->size();
        if (sizeBytes < kMaxStatementBytes) continue;
        Put(shelf, std::exchange(keys, {}), std::exchange(values, {}));
        sizeBytes = 0;
    }
    if (!keys.empty()) Put(shelf, keys, values);
}

void PostgresStore::Put(Shelf shelf, const std::vector<std::string_view>& keys,
                        const std::vector<std::string_view>& values) {
    constexpr std::string_view kGiven = "FROM unnest($1::bytea[], $2::bytea[]) AS given (key, value)";
    constexpr std::string_view kOrUpdate = "ON CONFLICT (key) DO UPDATE SET value = excluded.value";
    if (use_ == Use::InCluster && HasOwners(shelf)) {
        database_.RunWithNext(fmt::format("INSERT INTO {0} SELECT key, value, $3::bigint {1} {2} WHERE {0}.owner = $3",
                                          NameOf(shelf), kGiven, kOrUpdate),
                              {keys, values, epoch_});
    } else if (use_ == Use::InCluster && shelf == Shelf::Characters) {
        database_.RunWithNext(
            fmt::format(
                "INSERT INTO characters SELECT key, given.value {} JOIN sessions USING (key) WHERE owner = $3 {}",
                kGiven, kOrUpdate),
            {keys, values, epoch_});
    } else {
        database_.RunWithNext(fmt::format("INSERT INTO {} SELECT key, value {} {}", NameOf(shelf), kGiven, kOrUpdate),
                              {keys, values});
    }
}

void PostgresStore::Erase(Shelf shelf, const std::vector<std::string_view>& keys) {
    const std::string erase = fmt::format("DELETE FROM {} WHERE key = ANY ($1::bytea[])", NameOf(shelf));
    if (use_ == Use::InCluster && HasOwners(shelf)) {
        database_.RunWithNext(erase + " AND owner = $2", {keys, epoch_});
    } else if (use_ == Use::InCluster && shelf == Shelf::Characters) {
        database_.RunWithNext(erase + " AND EXISTS (SELECT FROM sessions WHERE key = characters.key AND owner = $2)",
                              {keys, epoch_});
    } else {
        database_.RunWithNext(erase, {keys});
    }
}

}  // namespace tickroom::detail
