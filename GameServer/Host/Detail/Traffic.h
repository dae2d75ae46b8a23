#pragma once

#include <array>
#include <atomic>
#include <span>
#include <vector>

#include "Protocol/PacketCodec.h"

namespace tickroom::detail {

// Packets and bytes by id, in both directions. Ids that no handler lists share one entry, so a client cannot make the
// metrics grow. Filled before the server starts; then any thread.
class Traffic {
public:
    enum Direction : std::size_t { In, Out };

    struct Entry {
        PacketInfo packet;
        std::array<std::uint64_t, 2> packets;
        std::array<std::uint64_t, 2> bytes;
    };

    void Add(std::span<const PacketInfo> packets);

    void CountIn(std::uint16_t id, std::size_t frameBytes) { Count(In, id, 1, frameBytes); }
    void CountOut(std::span<const SendBuffer> buffers);
    std::vector<Entry> Snapshot();

private:
    void Count(Direction direction, std::uint16_t id, std::uint64_t packets, std::uint64_t bytes);

    std::vector<std::uint16_t> places_ = std::vector<std::uint16_t>(65'536);
    std::vector<Entry> entries_{{{0, "unknown"}}};
};

}  // namespace tickroom::detail
