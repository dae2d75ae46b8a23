#pragma once

#include <cstdint>
#include <vector>

#include "ServerCore/Base/Clock.h"

namespace tickroom {

// An HdrHistogram of microseconds with three significant digits: its buckets and percentiles are those of Gil Tene's
// design. It is written here because Debian 12 has no C or C++ package of it. One thread at a time.
class LatencyHistogram {
public:
    void Record(Duration latency);
    void Add(const LatencyHistogram& other);

    std::uint64_t Count() const { return count_; }
    // The latency that this share of the samples (0 to 1) does not exceed. 0 without samples.
    double QuantileMs(double share) const;
    double MaxMs() const { return ToMilliseconds(max_); }

private:
    std::vector<std::uint64_t> buckets_;
    std::uint64_t count_ = 0;
    Duration max_{};
};

}  // namespace tickroom
