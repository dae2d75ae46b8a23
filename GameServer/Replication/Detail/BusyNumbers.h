#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace tickroom::detail {

// Finds the indexes at which the numbers of many things keep changing, such as that of an animation's sprite. Packed
// snapshots give those a bit of their own. A wrong guess costs only bits, so it looks at a sample.
class BusyNumbers {
public:
    // For each thing whose numbers have changed.
    void Note(std::span<const std::int32_t> before, std::span<const std::int32_t> after) {
        if (++seen_ % kOneIn != 0) return;
        for (std::size_t index = 0; index < std::min(after.size(), changes_.size()); ++index) {
            if (before[index] != after[index]) ++changes_[index];
        }
        if (seen_ < kOneIn * kSample) return;

        // Naming a number in a list takes about four bits, so from here on its own bit is cheaper.
        mask_ = 0;
        for (std::size_t index = 0; index < changes_.size(); ++index)
            mask_ |= (changes_[index] > kSample / 5 ? 1U : 0U) << index;
        changes_ = {};
        seen_ = 0;
    }

    std::uint32_t Mask() const { return mask_; }

private:
    // A prime, so that the sample does not keep meeting the same things.
    static constexpr std::uint32_t kOneIn = 7;
    static constexpr std::uint32_t kSample = 128;

    std::uint32_t seen_ = 0;
    std::uint32_t mask_ = 0;
    std::array<std::uint8_t, 32> changes_{};
};

}  // namespace tickroom::detail
