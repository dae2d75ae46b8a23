#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tickroom {

// The sections of the store. Each maps a text key to bytes.
enum class Shelf {
    Characters,   // by a player's id: what saveState returned
    Checkpoints,  // by a room's id: the whole room
    Sessions,     // by a player's id: their resume record
    Bans,         // by "player:ID" or "address:HOST"
    GameData,     // the game's own
};
inline constexpr std::array<std::string_view, 5> kShelfNames{"characters", "checkpoints", "sessions", "bans",
                                                             "game_data"};
inline std::string_view NameOf(Shelf shelf) {
    return kShelfNames[static_cast<std::size_t>(shelf)];
}

// PostgreSQL cannot index a key that is much longer.
inline constexpr std::size_t kMaxKeyBytes = 2000;

// Writes that take effect together or not at all.
struct WriteBatch {
    using Place = std::pair<Shelf, std::string>;

    // A row without a value is erased.
    std::map<Place, std::optional<std::string>> rows;

    void Put(Shelf shelf, std::string key, std::string value) { rows[{shelf, std::move(key)}] = std::move(value); }
    void Erase(Shelf shelf, std::string key) { rows[{shelf, std::move(key)}].reset(); }
    // Where both have a row, the later batch's stands.
    void Append(WriteBatch later);
};

// A key and its value, as a scan gives them.
struct StoredRow {
    std::string key;
    std::string value;

    bool operator==(const StoredRow&) const = default;
};

// The keys from `from` up to but not including `before`, in the order of their bytes.
struct KeyRange {
    std::string from{};
    // If this is not set, the range goes on to the last key.
    std::optional<std::string> before{};
    // Whether the greatest key comes first.
    bool isReversed = false;
};

// A login that lasts, as the store keeps it.
struct Account {
    std::uint64_t id = 0;
    // The Identity::login that an Authenticator gives for it. No two accounts have the same.
    std::string login;
    std::string name;
    std::string passwordHash;
    // The last few addresses from which its password was used, with spaces between them.
    std::string knownAddresses{};
};

// The interface to a database. Implement it only to use a database of your own, through Server::UseStore. Its functions
// wait for the disk, so no room or I/O thread calls them. One thread calls them at a time. A function that fails throws
// Error, and must then have changed nothing.
class Store {
public:
    virtual ~Store() = default;

    virtual std::optional<Account> FindAccount(const std::string& login) = 0;
    // Returns the account with its new id, which is never given again. Returns nothing if the login is taken.
    virtual std::optional<Account> CreateAccount(Account account) = 0;

    virtual std::optional<std::string> Get(Shelf shelf, const std::string& key) = 0;
    // All the keys of the shelf, in the order of their bytes.
    virtual std::vector<std::string> Keys(Shelf shelf) = 0;
    // When it returns, the batch would survive a power cut.
    virtual void Commit(const WriteBatch& batch) = 0;

    // A store of a game's own may leave these two out. SetPasswordHash returns whether there is such an account;
    // without it, passwords cannot be changed. Without SetKnownAddresses, strangers who guess at a password keep its
    // owner out for as long as they guess.
    virtual bool SetPasswordHash(std::uint64_t /*account*/, const std::string& /*hash*/) { return false; }
    virtual void SetKnownAddresses(std::uint64_t /*account*/, const std::string& /*addresses*/) {}

    // The first rows of the range, at most `count`. Scans, parcels and leaderboards need it. A store that leaves it out
    // has all its keys listed for each call.
    virtual std::vector<StoredRow> ReadRange(Shelf shelf, const KeyRange& range, std::size_t count);
};

}  // namespace tickroom
