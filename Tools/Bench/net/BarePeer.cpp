#include "Tools/Bench/net/BarePeer.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "EngineServerHandler.h"
#include "Protocol/PackedWriter.h"
#include "Protocol/ServerPackets.h"
#include "Protocol/SnapshotWriter.h"
#include "ServerCore/Base/Frame.h"

namespace tickroom::bench {
namespace {

using detail::PackedWriter;
using Ids = EngineServerHandler;

constexpr std::uint32_t kThingsInRoom = 50;

struct Canned {
    Canned() {
        const RecordType object{"Object",
                                {{"x"}, {"y"}, {"rotation"}, {"height"}, {"kind", RecordType::Field::Kind::Text}}};
        Append(welcome, packets::Describe({{object}}).Bytes());
        Append(welcome, packets::Welcome(1, "Bot", "").Bytes());
        const std::array<std::int32_t, 4> zeros{};
        for (std::uint32_t id = 1; id <= kThingsInRoom; ++id)
            detail::AppendThing(things.emplace_back(), id, std::array{0U}, zeros, std::array<std::string, 1>{"Hero"});
        // Nine bits for each, which is a little less than a running hero takes.
        detail::BitWriter bits;
        const detail::Baselines none{{0, 0}, zeros, zeros};
        for (std::uint32_t id = 2; id <= kThingsInRoom; ++id) {
            detail::WriteChange(bits, none, std::array{2, 0, 0, 0});
            detail::WriteChangeHead(bits, {id - 1, none.ages}, {id, none.ages});
        }
        detail::WriteChange(bits, none, std::array{2, 0, 0, 0});
        changes.assign(bits.Words().begin(), bits.Words().end());
        changesBits = bits.SizeBits();
    }

    ByteList welcome;
    std::vector<ByteList> things;
    // All that follows the head of the first change.
    std::vector<std::uint64_t> changes;
    std::size_t changesBits = 0;
    SendBuffer joined = packets::Joined(1, {}, kTickPeriod, 6000);
    SendBuffer pong = packets::Pong(0, std::chrono::system_clock::now(), {});
    SendBuffer left = packets::Left("");
};

const Canned kCanned;  // NOLINT(bugprone-throwing-static-initialization)
PackedWriter writer;   // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

// The sequence is an input's first field.
std::uint32_t SequenceOf(ConstBytes body) {
    std::uint32_t sequence = 0;
    for (std::size_t index = 1; index < std::min<std::size_t>(body.size(), 6); ++index) {
        sequence |= (std::to_integer<std::uint32_t>(body[index]) & 0x7F) << 7 * (index - 1);
        if (body[index] < std::byte{0x80}) break;
    }
    return sequence;
}

}  // namespace

void BarePeer::Receive(ConstBytes bytes) {
    ByteList joined;
    if (!unread_.empty()) {
        Append(unread_, bytes);
        joined.swap(unread_);
        bytes = joined;
    }
    while (bytes.size() >= FrameHeader::kSizeBytes) {
        const FrameHeader header = FrameHeader::Read(bytes);
        if (header.size < FrameHeader::kSizeBytes || header.size > bytes.size()) break;
        Handle(header.id, bytes.first(header.size).subspan(FrameHeader::kSizeBytes));
        bytes = bytes.subspan(header.size);
    }
    Append(unread_, bytes);
}

void BarePeer::Handle(std::uint16_t id, ConstBytes body) {
    if (id == Ids::PKT_C_INPUT) lastInput_ = SequenceOf(body);
    if (id == Ids::PKT_C_PING) Append(output, kCanned.pong.Bytes());
    if (id == Ids::PKT_C_HELLO) Append(output, kCanned.welcome);
    if (id == Ids::PKT_C_JOIN || id == Ids::PKT_C_LEAVE) {
        isPlaying_ = id == Ids::PKT_C_JOIN;
        Append(output, (isPlaying_ ? kCanned.joined : kCanned.left).Bytes());
    }
}

void BarePeer::Tick(std::uint32_t tick) {
    if (!isPlaying_) return;
    writer.Begin(tick, 0, 0);
    writer.AddLastInput(lastInput_);
    if (std::exchange(knowsTheThings_, true)) {
        writer.AddPlace({.x = 1, .y = 1});
        writer.AddChange({1, {0, 0}}, kCanned.changes.data(), kCanned.changesBits);
    } else {
        writer.AddCharacter({.thing = 1});
        for (const ByteList& thing : kCanned.things) writer.AddThing(thing, 1);
    }
    writer.FinishFrame(output, 0);
}

}  // namespace tickroom::bench
