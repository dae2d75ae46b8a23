#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace tickroom::detail {

// A thing's numbers in the last 31 frames, on which packed snapshots build. It keeps only the states that have been
// replaced, so a thing that never changes costs nothing. It knows nothing from before the thing's shape last changed.
class NumberHistory {
public:
    // In this frame the thing has ceased to have these numbers.
    void NoteChange(std::uint32_t frame, std::span<const std::int32_t> replaced) {
        const std::uint32_t since = frame - changedAt_;
        changes_ = (since < kStates ? changes_ << since : 0) | 1;
        changedAt_ = frame;
        ring_.resize(kStates * replaced.size());
        std::ranges::copy(replaced, &ring_[next_++ % kStates * replaced.size()]);
    }

    std::span<const std::int32_t> At(std::uint32_t frame, std::span<const std::int32_t> current) const {
        if (frame >= changedAt_) return current;
        const auto laterChanges =
            static_cast<std::uint32_t>(std::popcount(changes_ << (kStates - (changedAt_ - frame))));
        return std::span(ring_).subspan((next_ - laterChanges) % kStates * current.size(), current.size());
    }

    // Where NoteChange will write.
    const std::int32_t* NextState() const { return ring_.data() + next_ % kStates * (ring_.size() / kStates); }

private:
    static constexpr std::uint32_t kStates = 32;

    std::uint32_t changedAt_ = 0;
    // Bit i is set if the numbers changed i frames before changedAt_.
    std::uint32_t changes_ = 0;
    std::uint32_t next_ = 0;
    std::vector<std::int32_t> ring_;
};

}  // namespace tickroom::detail
