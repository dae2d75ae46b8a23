#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <istream>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "GameServer/Ecs/SaveReader.h"
#include "GameServer/Room/Detail/SceneDigest.h"
#include "GameServer/Room/RoomHost.h"
#include "GameServer/Room/RoomMessages.h"

// A replay file, in the terms of SaveWriter.
//
//     u32 magic, u32 version
//     blocks      u32 size, u64 HashBytes of the contents, the contents
//
// The first block is the header. Each further one is a run of entries: a u8 that is the index in ReplayEntry, then the
// entry's fields. A block is written whole, so a file that was cut short ends with the last whole one.
//
// Version 2 added the tables at the end of the header, and the entries from RequestMessage on. A table is its name
// and the text of its file. A GameInputEntry comes right before the SteerMessage that it belongs to, and a
// SceneDigest right before a HashEntry.

namespace tickroom::detail {

inline constexpr std::uint32_t kReplayMagic = 0x50525254;  // "TRRP"
inline constexpr std::uint32_t kReplayVersion = 2;

struct ReplayHeader {
    std::uint32_t engineVersion = 0;
    std::string gameVersion;
    RoomStart start;
    // Those that the room's type names, since their files may be changed while it runs.
    std::vector<TableVersion> tables{};
};

struct TickEntry {};
struct HashEntry {
    std::uint64_t hash = 0;
};
// An answer of RoomContext::findThing. It comes before the tick or the message during which it was asked for.
struct ThingEntry {
    Entity found;
};
// Only in the file: the reader gives it as a part of its SteerMessage.
struct GameInputEntry {
    std::string bytes;
};
using ReplayEntry =
    std::variant<TickEntry, HashEntry, JoinMessage, LeaveMessage, SteerMessage, GameMessage, SavedMessage,
                 RequestMessage, MatchMessage, TableMessage, ThingEntry, GameInputEntry, SceneDigest>;

void WriteRoomStart(SaveWriter& out, const RoomStart& start);
RoomStart ReadRoomStart(SaveReader& in);

class ReplayWriter {
public:
    ReplayWriter(ReplaySink sink, const ReplayHeader& header);

    void Add(const ReplayEntry& entry);
    bool EndBlock();

private:
    ReplaySink sink_;
    SaveWriter block_;
};

class ReplayReader {
public:
    static constexpr std::size_t kMaxBlockBytes = std::size_t{1} << 30;

    // This and Next throw Error for a file that is no replay, is newer than this program, or is damaged.
    explicit ReplayReader(std::istream& file);

    const ReplayHeader& Header() const { return header_; }
    std::optional<ReplayEntry> Next();
    bool WasCutShort() const { return wasCutShort_; }

private:
    bool ReadBytes(std::size_t count);
    bool ReadBlock();
    std::optional<ReplayEntry> ReadOne();

    std::istream& file_;
    std::vector<std::byte> bytes_;
    SaveReader block_{{}};
    ReplayHeader header_;
    bool wasCutShort_ = false;
};

}  // namespace tickroom::detail
