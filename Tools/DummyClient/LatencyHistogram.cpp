#include "Tools/DummyClient/LatencyHistogram.h"

#include <algorithm>
#include <cmath>

namespace tickroom {
namespace {

// Bucket n holds what is up to kSmallestMs * kGrowth^n.
constexpr double kSmallestMs = 0.001;
constexpr double kGrowth = 1.005;

}  // namespace

void LatencyHistogram::Record(Duration latency) {
    const double steps = std::log(std::max(ToMilliseconds(latency) / kSmallestMs, 1.0)) / std::log(kGrowth);
    const auto bucket = static_cast<std::size_t>(std::ceil(steps));
    if (bucket >= buckets_.size()) buckets_.resize(bucket + 1);
    ++buckets_[bucket];
    ++count_;
    max_ = std::max(max_, latency);
}

double LatencyHistogram::QuantileMs(double share) const {
    const double rank = std::max(1.0, std::ceil(share * static_cast<double>(count_)));
    std::uint64_t seen = 0;
    for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
        seen += buckets_[bucket];
        if (static_cast<double>(seen) >= rank) return std::min(MaxMs(), kSmallestMs * std::pow(kGrowth, bucket));
    }
    return 0;
}

}  // namespace tickroom
