#include "Protocol/PackedChanges.h"

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

// A change has two parts. The first has a code for each number that is moving, which says how far it is from where its
// speed would have taken it, and a bit for each other number that is busy. The second lists the remaining numbers that
// have changed, and is mostly empty.

namespace tickroom::detail {
namespace {

// Among the codes of a moving number, this one says that it has stayed as it was. So a number that jumps once, as a
// rotation does at a turn, does not pay for the jump twice.
constexpr std::uint64_t kStopped = 3;

// 0, 1, -1, 2, -2 and so on become 0, 1, 2, 3, 4. All sums and differences here wrap at 32 bits.
std::uint32_t Fold(std::uint32_t difference) {
    const std::uint32_t negated = 0 - difference;
    return negated << 1 ^ (0 - (negated >> 31));
}

std::uint32_t Unfold(std::uint64_t code) {
    const auto folded = static_cast<std::uint32_t>(code);
    return 0 - (folded >> 1 ^ (0 - (folded & 1)));
}

std::uint32_t BitsOf(std::int32_t number) {
    return static_cast<std::uint32_t>(number);
}

// A step of one is as likely to be a counter's, or rounding's, as to be speed.
bool IsMoving(const Baselines& from, std::size_t index) {
    return BitsOf(from.newer[index]) - BitsOf(from.older[index]) + 1 > 2;
}

std::uint32_t Extrapolate(const Baselines& from, std::size_t index) {
    const auto moved = static_cast<std::int32_t>(BitsOf(from.newer[index]) - BitsOf(from.older[index]));
    const std::int64_t way = std::int64_t{moved} * from.ages.newer;
    const int ticks = from.ages.older - from.ages.newer;
    return BitsOf(from.newer[index]) + static_cast<std::uint32_t>(ticks == 1 ? way : way / ticks);
}

// The rounding of the two baselines is multiplied by their age.
unsigned OrderOfMisses(const Baselines& from) {
    return from.ages.newer > 1 ? 1 : 0;
}

bool IsBusy(const Baselines& from, std::size_t index) {
    return index < 32 && (from.busyNumbers >> index & 1) != 0;
}

bool IsListed(const Baselines& from, std::size_t index) {
    return !IsMoving(from, index) && !IsBusy(from, index);
}

// A number that was at rest mostly counts up by one, or changes by a few, or else jumps anywhere.
constexpr std::uint32_t kFirstSmallJump = 2;
constexpr unsigned kSmallJumpBits = 3;
constexpr std::uint32_t kFirstLargeJump = kFirstSmallJump + (1U << kSmallJumpBits);
constexpr unsigned kLargeJumpOrder = 7;

void WriteJump(BitWriter& out, std::int32_t before, std::int32_t after) {
    const std::uint32_t jump = Fold(BitsOf(after) - BitsOf(before));
    if (jump < kFirstSmallJump) {
        out.Put(1, 1);
    } else if (jump < kFirstLargeJump) {
        out.Put((jump - kFirstSmallJump) << 2 | 0b10, 2 + kSmallJumpBits);
    } else {
        out.Put(0, 2);
        out.PutGolomb(jump - kFirstLargeJump, kLargeJumpOrder);
    }
}

std::int32_t ReadJump(BitReader& in, std::int32_t before) {
    std::uint64_t jump = 1;
    if (in.Take(1) == 0) {
        const bool isSmall = in.Take(1) == 1;
        jump = isSmall ? kFirstSmallJump + in.Take(kSmallJumpBits) : kFirstLargeJump + in.TakeGolomb(kLargeJumpOrder);
    }
    return static_cast<std::int32_t>(BitsOf(before) + Unfold(jump));
}

}  // namespace

bool ReadChangeHead(BitReader& in, ChangeHead& head) {
    ++head.id;
    if (in.Take(1) == 1) return true;
    const std::uint64_t id = head.id + in.TakeGolomb(kIdGapOrder);
    if (id >= std::numeric_limits<std::uint32_t>::max()) return false;
    head.id = static_cast<std::uint32_t>(id);
    if (in.Take(1) == 1) return true;

    const std::uint64_t newer = in.TakeGolomb(kAgeOrder);
    const std::uint64_t between = in.TakeGolomb(kAgeOrder);
    head.ages = {static_cast<std::uint8_t>(newer), static_cast<std::uint8_t>(between == 0 ? 0 : newer + between)};
    return newer + between <= kOldestBaseline && (newer != 0 || between == 0) && !in.HasFailed();
}

void WriteChange(BitWriter& out, const Baselines& from, std::span<const std::int32_t> numbers) {
    bool hasList = false;
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        const bool hasChanged = numbers[index] != from.newer[index];
        if (IsMoving(from, index)) {
            const std::uint64_t miss = Fold(BitsOf(numbers[index]) - Extrapolate(from, index));
            out.PutGolomb(miss < kStopped ? miss : hasChanged ? miss + 1 : kStopped, OrderOfMisses(from));
        } else if (IsBusy(from, index)) {
            out.Put(hasChanged ? 1 : 0, 1);
            if (hasChanged) WriteJump(out, from.newer[index], numbers[index]);
        } else {
            hasList |= hasChanged;
        }
    }
    for (std::size_t index = 0, skipped = 0; hasList && index < numbers.size(); ++index) {
        if (!IsListed(from, index)) continue;
        if (numbers[index] == from.newer[index]) {
            ++skipped;
            continue;
        }
        out.Put(1, 1);
        out.PutGolomb(skipped, 0);
        WriteJump(out, from.newer[index], numbers[index]);
        skipped = 0;
    }
    out.Put(0, 1);
}

bool ReadChange(BitReader& in, const Baselines& from, std::span<std::int32_t> numbers) {
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        numbers[index] = from.newer[index];
        if (IsMoving(from, index)) {
            const std::uint64_t code = in.TakeGolomb(OrderOfMisses(from));
            if (code == kStopped) continue;
            const std::uint32_t miss = Unfold(code < kStopped ? code : code - 1);
            numbers[index] = static_cast<std::int32_t>(Extrapolate(from, index) + miss);
        } else if (IsBusy(from, index) && in.Take(1) == 1) {
            numbers[index] = ReadJump(in, numbers[index]);
        }
    }
    for (std::size_t index = 0; in.Take(1) == 1; ++index) {
        for (std::uint64_t skipped = in.TakeGolomb(0); index < numbers.size(); ++index) {
            if (!IsListed(from, index)) continue;
            if (skipped == 0) break;
            --skipped;
        }
        if (index == numbers.size()) return false;
        numbers[index] = ReadJump(in, numbers[index]);
    }
    return !in.HasFailed();
}

}  // namespace tickroom::detail
