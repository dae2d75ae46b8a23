#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "Protocol/Bits.h"

// Both ends of the bits in S_PACKED_SNAPSHOT.changes. docs/protocol.md describes them for other languages.

namespace tickroom::detail {

// A baseline is at most this many ticks old.
inline constexpr std::uint32_t kOldestBaseline = 31;

// How many ticks before the snapshot lie the states that a thing's change builds on. 0 stands for none.
struct BaselineAges {
    std::uint8_t newer = 1;
    std::uint8_t older = 2;

    bool operator==(const BaselineAges&) const = default;
};

// A thing's numbers at those ticks. Without an older state, `older` is the same as `newer`. Without either, both are
// zeros.
struct Baselines {
    BaselineAges ages;
    std::span<const std::int32_t> newer;
    std::span<const std::int32_t> older;
    // Bit i is set if the number at index i changes in many things of this snapshot. It then has a bit of its own.
    std::uint32_t busyNumbers = 0;
};

// Which thing a change is for. Each is coded against the one before it, and the first against one as it is made here.
struct ChangeHead {
    std::uint32_t id = 0;
    BaselineAges ages;
};

// False for one that no server writes.
bool ReadChangeHead(BitReader& in, ChangeHead& head);

// The bits depend on no client, so all with the same ages share them.
void WriteChange(BitWriter& out, const Baselines& from, std::span<const std::int32_t> numbers);
bool ReadChange(BitReader& in, const Baselines& from, std::span<std::int32_t> numbers);

// The changes open with their busy numbers.
inline constexpr unsigned kBusyNumbersOrder = 4;
inline constexpr unsigned kIdGapOrder = 2;
inline constexpr unsigned kAgeOrder = 1;

// The id is higher than the last. It is inline, since it runs for each thing and client.
inline void WriteChangeHead(BitWriter& out, const ChangeHead& last, const ChangeHead& head) {
    const bool keepsAges = head.ages == last.ages;
    if (keepsAges && head.id == last.id + 1) {
        out.Put(1, 1);
        return;
    }
    // A zero, the gap's Exp-Golomb code and the bit for the ages. Ids are far below 2^30, so they make one word.
    const std::uint64_t sum = head.id - last.id - 1 + (1U << kIdGapOrder);
    const auto below = static_cast<unsigned>(std::bit_width(sum)) - 1;
    const std::uint64_t afterZeros = (keepsAges ? sum : sum ^ std::uint64_t{1} << below) << 1 | 1;
    const unsigned zeros = 1 + below - kIdGapOrder;
    out.Put(afterZeros << zeros, zeros + below + 2);
    if (keepsAges) return;
    out.PutGolomb(head.ages.newer, kAgeOrder);
    out.PutGolomb(head.ages.older == 0 ? 0 : head.ages.older - head.ages.newer, kAgeOrder);
}

}  // namespace tickroom::detail
