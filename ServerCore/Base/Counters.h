#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "ServerCore/Base/Clock.h"

namespace tickroom {

// A number that only grows. Any thread may use it.
// It has a cache line to itself, so busy counters do not slow each other.
class alignas(64) Counter {
public:
    void Add(std::uint64_t amount = 1) { value_.fetch_add(amount, std::memory_order_relaxed); }
    std::uint64_t Value() const { return value_.load(std::memory_order_relaxed); }

private:
    std::atomic<std::uint64_t> value_ = 0;
};

// A histogram of durations, whose buckets end at kBoundsMs. Any thread may use it.
class Timing {
public:
    static constexpr std::array kBoundsMs{0.1,  0.25, 0.5,  1.0,  2.5,  5.0,  7.5,   10.0,  12.5,
                                          15.0, 17.5, 20.0, 25.0, 35.0, 50.0, 100.0, 250.0, 1000.0};

    void Record(Duration duration);

    // How many durations were at most kBoundsMs[bucket], and over the bound before it. The bucket kBoundsMs.size()
    // counts those over the last bound.
    std::uint64_t CountIn(std::size_t bucket) const { return buckets_[bucket].load(std::memory_order_relaxed); }
    Duration Sum() const { return Duration(sum_.load(std::memory_order_relaxed)); }

private:
    std::array<std::atomic<std::uint64_t>, kBoundsMs.size() + 1> buckets_{};
    std::atomic<Duration::rep> sum_ = 0;
};

// One server's counters and timings, by name. Any thread may use it.
class Counters {
public:
    // Creates the counter on first use. It takes a lock, so a hot path keeps the reference, which stays valid.
    Counter& operator[](std::string_view name);
    Timing& TimingOf(std::string_view name);

    std::map<std::string, std::uint64_t> Snapshot() const;

private:
    mutable std::mutex mutex_;
    std::map<std::string, Counter, std::less<>> counters_;
    std::map<std::string, Timing> timings_;
};

}  // namespace tickroom
