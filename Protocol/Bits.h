#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ServerCore/Base/Bytes.h"

// A stream of bits, from the lowest of each byte to its highest. A number's lowest bit comes first.
//
// Most numbers are in an Exp-Golomb code of some order k. Add 2^k to the number, and let n be how many bits the sum has
// below its highest. The code is n - k zeros, a one, and those n bits. So the first 2^k numbers take k + 1 bits.

namespace tickroom::detail {

// Keeps its memory when it is cleared.
class BitWriter {
public:
    void Clear() {
        sizeBits_ = 0;
        words_[0] = 0;
    }

    // The value has no more bits than the count, which is up to 64.
    void Put(std::uint64_t value, unsigned count) {
        const std::size_t word = sizeBits_ / 64;
        const std::size_t used = sizeBits_ % 64;
        sizeBits_ += count;
        if (word + 2 > words_.size()) [[unlikely]]
            Grow();
        words_[word] |= value << used;
        words_[word + 1] = value >> 1 >> (63 - used);
    }

    // For a value under 2^40.
    void PutGolomb(std::uint64_t value, unsigned order) {
        const std::uint64_t sum = value + (std::uint64_t{1} << order);
        const auto below = static_cast<unsigned>(std::bit_width(sum)) - 1;
        const unsigned zeros = below - order;
        const std::uint64_t rest = (sum ^ std::uint64_t{1} << below) << 1 | 1;
        if (below < 32) {
            Put(rest << zeros, zeros + below + 1);
        } else {
            Put(0, zeros);
            Put(rest, below + 1);
        }
    }

    // The first bits of another writer's words.
    void PutWords(const std::uint64_t* words, std::size_t count) {
        for (; count > 64; count -= 64) Put(*words++, 64);
        Put(*words, static_cast<unsigned>(count));
    }

    std::size_t SizeBits() const { return sizeBits_; }
    std::size_t SizeBytes() const { return (sizeBits_ + 7) / 8; }

    // These two fill up with zeros.
    std::span<const std::uint64_t> Words() const { return std::span(words_).first(sizeBits_ / 64 + 1); }
    ConstBytes Bytes() const {
        static_assert(std::endian::native == std::endian::little);
        return std::as_bytes(Words()).first(SizeBytes());
    }

private:
    // Out of line, so that Put is small enough to be inlined.
    void Grow();

    std::vector<std::uint64_t> words_ = std::vector<std::uint64_t>(4);
    std::size_t sizeBits_ = 0;
};

// Past the end, or at a number that is too long, it fails and gives zeros from then on.
class BitReader {
public:
    explicit BitReader(ConstBytes bytes) : rest_(bytes) {}

    bool HasFailed() const { return hasFailed_; }
    // Whether no more is left than the zeros that fill the last byte.
    bool IsAtEnd() {
        Refill();
        return heldBits_ < 8 && held_ == 0;
    }

    // Up to 40 bits.
    std::uint64_t Take(unsigned count) {
        if (count > heldBits_) Refill();
        if (count > heldBits_) return Fail();
        const std::uint64_t value = held_ & ((std::uint64_t{1} << count) - 1);
        held_ >>= count;
        heldBits_ -= count;
        return value;
    }

    std::uint64_t TakeGolomb(unsigned order) {
        if (held_ == 0) Refill();
        const auto zeros = static_cast<unsigned>(std::countr_zero(held_));
        const unsigned below = zeros + order;
        if (below > kLongestNumberBits) return Fail();
        Take(zeros + 1);
        const std::uint64_t sum = std::uint64_t{1} << below | Take(below);
        return hasFailed_ ? 0 : sum - (std::uint64_t{1} << order);
    }

private:
    static constexpr unsigned kLongestNumberBits = 33;

    void Refill() {
        for (; heldBits_ <= 56 && !rest_.empty(); heldBits_ += 8, rest_ = rest_.subspan(1))
            held_ |= std::to_integer<std::uint64_t>(rest_.front()) << heldBits_;
    }

    std::uint64_t Fail() {
        *this = BitReader({});
        hasFailed_ = true;
        return 0;
    }

    ConstBytes rest_;
    std::uint64_t held_ = 0;
    unsigned heldBits_ = 0;
    bool hasFailed_ = false;
};

}  // namespace tickroom::detail
