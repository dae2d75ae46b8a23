#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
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

    Traffic() { tallies_.emplace_back(PacketInfo{0, "unknown"}); }

    void Add(std::span<const PacketInfo> packets);

    void CountIn(std::uint16_t id, std::size_t frameBytes) { Count(In, id, 1, frameBytes); }
    void CountOut(std::uint16_t id, std::size_t frameBytes) { Count(Out, id, 1, frameBytes); }
    void CountOut(std::span<const SendBuffer> buffers);
    std::vector<Entry> Snapshot() const;

private:
    struct Tally {
        explicit Tally(PacketInfo counted) : packet(counted) {}

        PacketInfo packet;
        std::array<std::atomic<std::uint64_t>, 2> packets{};
        std::array<std::atomic<std::uint64_t>, 2> bytes{};
    };

    void Count(Direction direction, std::uint16_t id, std::uint64_t packets, std::uint64_t bytes);

    std::vector<std::uint16_t> places_ = std::vector<std::uint16_t>(65'536);
    std::deque<Tally> tallies_;
};

}  // namespace tickroom::detail
