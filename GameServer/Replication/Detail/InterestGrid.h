#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "GameServer/Replication/TickFrame.h"

namespace tickroom::detail {

// Finds the things near a point. Cells share buckets by a hash, so the world needs no bounds.
class InterestGrid {
public:
    struct Entry {
        Vec2 position;
        std::uint32_t id;
    };

    explicit InterestGrid(float radius) : radius_(radius), cellsPerUnit_(2 / double{radius}) {}

    void Rebuild(std::span<const TickFrame::Status> statuses);

    // Calls found(id) for each thing that is everywhere, and for each within the radius of which isWanted(id) is true,
    // perhaps more than once.
    template <typename IsWanted, typename Found>
    void Near(Vec2 centre, const IsWanted& isWanted, const Found& found) const {
        for (const std::uint32_t id : everywhere_) found(id);
        const auto scan = [&, reach = radius_ * radius_](std::size_t firstBucket, std::size_t endBucket) {
            for (const Entry& entry : std::span(entries_).first(starts_[endBucket]).subspan(starts_[firstBucket])) {
                const Vec2 away = entry.position - centre;
                // Each test alone is a toss-up, and both together nearly always fail, so they share one branch.
                if ((Dot(away, away) <= reach ? 1 : 0) & (isWanted(entry.id) ? 1 : 0)) found(entry.id);
            }
        };
        const std::int64_t lastRow = CellOf(double{centre.y} + radius_);
        const std::int64_t firstColumn = CellOf(double{centre.x} - radius_);
        const auto columns = static_cast<std::size_t>(CellOf(double{centre.x} + radius_) - firstColumn + 1);
        for (std::int64_t row = CellOf(double{centre.y} - radius_); row <= lastRow; ++row) {
            // The cells of a row have consecutive buckets, which may go on at the first.
            const std::size_t first = BucketOf(firstColumn, row);
            scan(first, std::min(first + columns, bucketMask_ + 1));
            if (first + columns > bucketMask_ + 1) scan(0, (first + columns) & bucketMask_);
        }
    }

private:
    std::int64_t CellOf(double coordinate) const {
        return static_cast<std::int64_t>(std::clamp(coordinate * cellsPerUnit_, -1e12, 1e12) + 2e12);
    }
    std::size_t BucketOf(std::int64_t column, std::int64_t row) const {
        return (static_cast<std::uint64_t>(row) * 0x9E37'79B1 + static_cast<std::uint64_t>(column)) & bucketMask_;
    }

    const float radius_;
    const double cellsPerUnit_;
    std::size_t bucketMask_ = 0;
    std::vector<std::uint32_t> starts_;
    std::vector<Entry> entries_;
    std::vector<std::uint32_t> everywhere_;
};

}  // namespace tickroom::detail
