#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

namespace tickroom {

// A number that only grows. Any thread. It has a cache line to itself, so busy counters do not slow each other.
class alignas(64) Counter {
public:
    void Add(std::uint64_t amount = 1) { value_.fetch_add(amount, std::memory_order_relaxed); }
    std::uint64_t Value() const { return value_.load(std::memory_order_relaxed); }

private:
    std::atomic<std::uint64_t> value_ = 0;
};

// One server's counters by name. Any thread.
class Counters {
public:
    // Creates the counter on first use. It takes a lock, so a hot path keeps the reference, which stays valid.
    Counter& operator[](std::string_view name);

    std::map<std::string, std::uint64_t> Snapshot() const;

private:
    mutable std::mutex mutex_;
    std::map<std::string, Counter, std::less<>> counters_;
};

}  // namespace tickroom
