#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "GameServer/Store/Store.h"
#include "Protocol/Messages.h"
#include "Protocol/Packed.h"

namespace tickroom {

namespace detail {
class DataView;
class GameDataAccess;
}  // namespace detail

// An entry of a leaderboard.
struct Score {
    PlayerId player = 0;
    std::string name;
    std::int64_t points = 0;
    // One more than the number of entries with more points, so players who are level share a rank.
    std::uint64_t rank = 0;

    bool operator==(const Score&) const = default;
};

// The store, as the function given to GameData::Transact or GameData::Read sees it. It shows that function's own
// writes. Do not keep it after the function has returned. A member that is refused or passes a limit throws Failure.
class Transaction {
public:
    // The most rows that one Scan, Top or Around gives.
    static constexpr std::size_t kMaxPageRows = 1000;
    static constexpr std::size_t kMaxValueBytes = std::size_t{1024} * 1024;
    // For the whole transaction, reading and writing together.
    static constexpr std::size_t kMaxRows = 100'000;
    static constexpr std::size_t kMaxBytes = std::size_t{64} * 1024 * 1024;

    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;

    // The game's own rows, on Shelf::GameData. Keys that begin with "tickroom/" are the engine's.
    std::optional<std::string> Get(const std::string& key) const;
    void Put(const std::string& key, std::string value);
    void Erase(const std::string& key);
    // Writes only if the row is as expected, and returns whether it wrote. std::nullopt stands for a missing row: as
    // `expected` it requires that there is none, and as `value` it erases the row.
    bool CompareAndSet(const std::string& key, const std::optional<std::string>& expected,
                       std::optional<std::string> value);
    // The rows whose keys begin with the prefix, in the order of their bytes. For the next page, give the last key of
    // this page as `after`.
    std::vector<StoredRow> Scan(const std::string& prefix, std::size_t count = 100,
                                const std::string& after = {}) const;

    // The account or character of that name, online or not. It ignores case, as a login does. A login service
    // may give several accounts one name, and for such a name it fails.
    std::optional<NamedPlayer> FindPlayer(const std::string& name) const;
    // Whether the player is on any server. A player who has dropped is online for as long as they may resume.
    bool IsOnline(PlayerId player) const;
    // The bytes that saveState last stored for the player, or empty if there are none. A player who is online may have
    // got further since.
    std::string Character(PlayerId player) const;
    // Replaces those bytes. It fails with Reason::Busy for a player who is online, since their room would overwrite the
    // change. Send such a player a parcel.
    void SetCharacter(PlayerId player, std::string state);
    // Leaves a message for a player, online or not. RoomType::OnParcel gives it to them exactly once.
    void SendParcel(PlayerId to, const PackedMessage& message);

    // Leaderboards put the most points first. A board exists once it has an entry, and a player has at most one on it.
    // With `keepsBest` false the points replace the player's, as a rating must.
    void Submit(const std::string& board, const NamedPlayer& player, std::int64_t points, bool keepsBest = true);
    // Removes the player's entry.
    void Withdraw(const std::string& board, PlayerId player);
    // The best entries. For the next page, give the last entry of this page as `after`.
    std::vector<Score> Top(const std::string& board, std::size_t count, const std::optional<Score>& after = {}) const;
    // The player's entry, or nothing if they have none.
    std::optional<Score> Rank(const std::string& board, PlayerId player) const;
    // The player's entry, with up to that many on each side. Empty if they have none.
    std::vector<Score> Around(const std::string& board, PlayerId player, std::size_t eachSide) const;

private:
    friend class detail::GameDataAccess;

    Transaction(detail::DataView& view, bool hasEngineKeys) : view_(view), hasEngineKeys_(hasEngineKeys) {}

    detail::DataView& view_;
    const bool hasEngineKeys_;
};

}  // namespace tickroom
