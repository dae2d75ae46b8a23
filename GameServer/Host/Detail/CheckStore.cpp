#include "GameServer/Host/Detail/CheckStore.h"

#include <fmt/format.h>

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "GameServer/Host/Server.h"
#include "GameServer/Lobby/RoomFactory.h"
#include "GameServer/Login/Records.h"
#include "GameServer/Store/ReadOnlyStore.h"
#include "ServerCore/Base/Text.h"

namespace tickroom::detail {
namespace {

constexpr std::size_t kMaxListedRows = 100;

// The rooms are only rebuilt. They never run, and so never call this.
class AbsentHost final : public RoomHost {
public:
    void Report(RoomReport /*report*/) override {}
    void Save(RoomSave /*save*/) override {}
    void ReadParcels(PlayerId /*player*/, std::string /*afterKey*/,
                     OnResult<std::vector<WaitingParcel>> /*done*/) override {}
};

struct ShelfCheck {
    Shelf shelf;
    std::string_view name;
    // Throws for a row that this build cannot read.
    std::function<void(const StoredRow&)> read;
    std::size_t rowsInAPage = 100;
};

// Returns the shelf's line of the summary.
std::string CheckShelf(Store& store, const ShelfCheck& check, StoreReport& report) {
    const std::size_t unreadableBefore = report.unreadable;
    std::size_t count = 0;
    KeyRange rest;
    for (std::vector<StoredRow> rows; !(rows = store.ReadRange(check.shelf, rest, check.rowsInAPage)).empty();) {
        for (const StoredRow& row : rows) {
            try {
                check.read(row);
            } catch (...) {
                if (++report.unreadable > kMaxListedRows) continue;
                report.text +=
                    EscapeControls(fmt::format("{}, {}: {}", check.name, row.key, CurrentExceptionText())) + '\n';
            }
        }
        count += rows.size();
        rest.from = rows.back().key + '\0';
    }
    return fmt::format("{}: {} stored, {} unreadable\n", check.name, count, report.unreadable - unreadableBefore);
}

// An empty session is a claim that no welcome has followed yet.
void ReadSessionRow(const StoredRow& row) {
    if (!row.value.empty()) SessionRecord::FromBytes(row.value);
}

}  // namespace

StoreReport CheckStore(Store& store, Server& server) {
    const GameDefinition& game = server.Game();
    AbsentHost host;
    const RoomFactory factory(server.Jobs(), game, host, {server.Config().TickPeriod(), server.Config().savePeriod});
    const auto restoreRoom = [&](const StoredRow& row) { factory.Restore(Checkpoint::FromBytes(row.value)); };
    const auto readCharacter = [&](const StoredRow& row) {
        if (!row.value.empty()) game.checkCharacter(row.value);
    };

    // A checkpoint may be large, so they are read one at a time.
    std::vector<ShelfCheck> checks{{Shelf::Checkpoints, "rooms", restoreRoom, 1},
                                   {Shelf::Sessions, "resume records", ReadSessionRow},
                                   {Shelf::Bans, "bans", [](const StoredRow& row) { BanRecord::FromBytes(row.value); }},
                                   {Shelf::GameData, "game data", CheckEngineRow}};
    if (game.checkCharacter) checks.push_back({Shelf::Characters, "characters", readCharacter});

    StoreReport report;
    std::string summary;
    for (const ShelfCheck& check : checks) summary += CheckShelf(store, check, report);
    if (!game.checkCharacter) summary += "characters: not checked, since the game has no checkCharacter\n";
    report.text += summary;
    return report;
}

}  // namespace tickroom::detail
