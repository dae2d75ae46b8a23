#include "GameServer/Room/Detail/ReplayFormat.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ios>
#include <istream>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "GameServer/Ecs/WorldFormat.h"

namespace tickroom::detail {
namespace {

// Calls visit with an entry's fields, so that writing and reading cannot drift apart.
template <typename Entry, typename Visit>
void VisitFields(Entry& it, Visit visit) {
    using Type = std::remove_const_t<Entry>;
    if constexpr (std::is_same_v<Type, HashEntry>) {
        visit(it.hash);
    } else if constexpr (std::is_same_v<Type, JoinMessage>) {
        visit(it.player.id, it.player.name, it.player.state);
    } else if constexpr (std::is_same_v<Type, LeaveMessage>) {
        visit(it.player);
    } else if constexpr (std::is_same_v<Type, SteerMessage>) {
        visit(it.player, it.moves, it.input.moveX, it.input.moveY, it.input.aim, it.input.buttons, it.input.viewTick,
              it.input.viewFraction);
    } else if constexpr (std::is_same_v<Type, GameMessage>) {
        visit(it.player, it.type, it.bytes);
    } else if constexpr (std::is_same_v<Type, SavedMessage>) {
        visit(it.player, it.tag);
    } else if constexpr (std::is_same_v<Type, RequestMessage>) {
        visit(it.kind, it.player, it.name, it.bytes);
    } else if constexpr (std::is_same_v<Type, MatchMessage>) {
        visit(it.teams);
    } else if constexpr (std::is_same_v<Type, ThingEntry>) {
        visit(it.found);
    } else if constexpr (std::is_same_v<Type, GameInputEntry>) {
        visit(it.bytes);
    } else if constexpr (std::is_same_v<Type, SceneDigest>) {
        visit(it.types, it.objects);
    }
}

template <typename Entry>
void WriteEntry(SaveWriter& out, const Entry& entry) {
    VisitFields(entry, [&](const auto&... fields) { out.Write(fields...); });
}

template <typename Entry>
void ReadEntry(SaveReader& in, Entry& entry) {
    VisitFields(entry, [&](auto&... fields) { in.Read(fields...); });
}

void WriteEntry(SaveWriter& out, const TableMessage& entry) {
    out.Write(entry.version.name, *entry.version.text);
}

void ReadEntry(SaveReader& in, TableMessage& entry) {
    const auto name = in.Read<std::string>();
    entry.version = TableVersion::Parse(name, in.Read<std::string>());
}

template <std::size_t kIndex = 0>
ReplayEntry EmptyEntry(std::size_t index) {
    if constexpr (kIndex == std::variant_size_v<ReplayEntry>) {
        throw Error("it has an entry of an unknown kind");
    } else {
        return index == kIndex ? ReplayEntry(std::in_place_index<kIndex>) : EmptyEntry<kIndex + 1>(index);
    }
}

}  // namespace

void WriteRoomStart(SaveWriter& out, const RoomStart& start) {
    out.Write(start.id, start.type, start.seed, start.tickPeriod, ConstBytes(start.checkpoint),
              static_cast<std::uint32_t>(start.options.size()));
    for (const auto& [key, value] : start.options) out.Write(key, value);
}

RoomStart ReadRoomStart(SaveReader& in) {
    RoomStart start;
    ConstBytes checkpoint;
    in.Read(start.id, start.type, start.seed, start.tickPeriod, checkpoint);
    start.checkpoint.assign(checkpoint.begin(), checkpoint.end());
    for (std::size_t count = in.ReadCount(); count > 0; --count) in.Read(start.options[in.Read<std::string>()]);
    return start;
}

ReplayWriter::ReplayWriter(ReplaySink sink, const ReplayHeader& header) : sink_(std::move(sink)) {
    SaveWriter signature;
    signature.Write(kReplayMagic, kReplayVersion);
    sink_({signature.Bytes().begin(), signature.Bytes().end()});
    block_.Write(header.engineVersion, header.gameVersion);
    WriteRoomStart(block_, header.start);
    block_.Write(static_cast<std::uint32_t>(header.tables.size()));
    for (const TableVersion& table : header.tables) WriteEntry(block_, TableMessage{table});
    EndBlock();
}

void ReplayWriter::Add(const ReplayEntry& entry) {
    const auto* steer = std::get_if<SteerMessage>(&entry);
    if (steer && !steer->gameInput.empty()) Add(GameInputEntry{steer->gameInput});
    block_.Write(static_cast<std::uint8_t>(entry.index()));
    std::visit([&](const auto& it) { WriteEntry(block_, it); }, entry);
}

bool ReplayWriter::EndBlock() {
    const SaveWriter contents = std::exchange(block_, {});
    SaveWriter head;
    head.Write(static_cast<std::uint32_t>(contents.Bytes().size()), HashBytes(contents.Bytes()));
    std::vector<std::byte> bytes(head.Bytes().begin(), head.Bytes().end());
    bytes.insert(bytes.end(), contents.Bytes().begin(), contents.Bytes().end());
    return sink_(std::move(bytes));
}

ReplayReader::ReplayReader(std::istream& file) : file_(file) {
    const bool hasSignature = ReadBytes(8);
    SaveReader signature(bytes_);
    if (!hasSignature || signature.Read<std::uint32_t>() != kReplayMagic) throw Error("it is not a replay");
    const auto version = signature.Read<std::uint32_t>();
    if (version > kReplayVersion) {
        throw Error(fmt::format("it has format version {}, and this program knows {}", version, kReplayVersion));
    }
    if (!ReadBlock()) throw Error("it ends within its header");
    block_.Read(header_.engineVersion, header_.gameVersion);
    header_.start = ReadRoomStart(block_);
    if (version < 2) return;
    for (std::size_t count = block_.ReadCount(); count > 0; --count) {
        TableMessage table;
        ReadEntry(block_, table);
        header_.tables.push_back(std::move(table.version));
    }
}

// In pieces, so that a damaged size costs no more memory than the file has.
bool ReplayReader::ReadBytes(std::size_t count) {
    bytes_.clear();
    while (bytes_.size() < count && file_) {
        const std::size_t had = bytes_.size();
        bytes_.resize(std::min(count, had + (1 << 20)));
        file_.read(reinterpret_cast<char*>(bytes_.data() + had), static_cast<std::streamsize>(bytes_.size() - had));
        bytes_.resize(had + file_.gcount());
    }
    return bytes_.size() == count;
}

bool ReplayReader::ReadBlock() {
    if (!ReadBytes(12)) {
        wasCutShort_ |= !bytes_.empty();
        return false;
    }
    SaveReader head(bytes_);
    const auto sizeBytes = head.Read<std::uint32_t>();
    const auto checksum = head.Read<std::uint64_t>();
    if (sizeBytes > kMaxBlockBytes) throw Error("it is damaged: a block is larger than 1 GiB");
    // After a power cut a file may end in zeros.
    wasCutShort_ = (sizeBytes == 0 && checksum == 0) || !ReadBytes(sizeBytes);
    if (wasCutShort_) return false;
    if (HashBytes(bytes_) != checksum) throw Error("it is damaged: a block fails its checksum");
    block_ = SaveReader(bytes_);
    return true;
}

std::optional<ReplayEntry> ReplayReader::Next() {
    std::optional<ReplayEntry> entry = ReadOne();
    auto* gameInput = entry ? std::get_if<GameInputEntry>(&*entry) : nullptr;
    if (!gameInput) return entry;
    std::optional<ReplayEntry> next = ReadOne();
    auto* steer = next ? std::get_if<SteerMessage>(&*next) : nullptr;
    if (!steer) throw Error("it is damaged: a game's input belongs to no step");
    steer->gameInput = std::move(gameInput->bytes);
    return next;
}

std::optional<ReplayEntry> ReplayReader::ReadOne() {
    while (block_.AtEnd()) {
        if (!ReadBlock()) return std::nullopt;
    }
    ReplayEntry entry = EmptyEntry(block_.Read<std::uint8_t>());
    std::visit([&](auto& it) { ReadEntry(block_, it); }, entry);
    return entry;
}

}  // namespace tickroom::detail
