#include "Tools/DummyClient/LatencyHistogram.h"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace tickroom {
namespace {

// Each doubling of the value has this many buckets, and below two of them every value has its own.
constexpr int kBucketBits = 10;

std::size_t BucketOf(std::uint64_t value) {
    const int shift = std::max(static_cast<int>(std::bit_width(value)) - kBucketBits - 1, 0);
    return (static_cast<std::size_t>(shift) << kBucketBits) + (value >> shift);
}

std::uint64_t HighestIn(std::size_t bucket) {
    const std::size_t shift = std::max<std::size_t>(bucket >> kBucketBits, 1) - 1;
    return ((bucket - (shift << kBucketBits) + 1) << shift) - 1;
}

}  // namespace

void LatencyHistogram::Record(Duration latency) {
    const auto microseconds = std::chrono::ceil<std::chrono::microseconds>(std::max(latency, Duration::zero()));
    const std::size_t bucket = BucketOf(microseconds.count());
    if (bucket >= buckets_.size()) buckets_.resize(bucket + 1);
    ++buckets_[bucket];
    ++count_;
    max_ = std::max(max_, latency);
}

void LatencyHistogram::Add(const LatencyHistogram& other) {
    buckets_.resize(std::max(buckets_.size(), other.buckets_.size()));
    for (std::size_t bucket = 0; bucket < other.buckets_.size(); ++bucket) buckets_[bucket] += other.buckets_[bucket];
    count_ += other.count_;
    max_ = std::max(max_, other.max_);
}

double LatencyHistogram::QuantileMs(double share) const {
    const auto rank = std::max<std::uint64_t>(std::llround(share * static_cast<double>(count_)), 1);
    std::uint64_t seen = 0;
    for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
        seen += buckets_[bucket];
        if (seen >= rank) return std::min(MaxMs(), static_cast<double>(HighestIn(bucket)) / 1000);
    }
    return 0;
}

}  // namespace tickroom
