#include "GameServer/Navigation/Avoidance.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>

namespace tickroom::detail {
namespace {

// Two agents notice each other within this many times the sum of their radii.
constexpr float kNoticeShare = 2;
// The share of an overlap that each of the two undoes in one step.
constexpr float kPartingShare = 0.4F;

// What one neighbour adds to a step. The offset leads to the neighbour.
Vec2 Deflection(const Avoidance::Walker& own, const Avoidance::Walker& other, Vec2 offset, float distance) {
    const float touching = own.radius + other.radius;
    const Vec2 toward = offset / distance;
    Vec2 change;
    if (distance < touching) change -= toward * ((touching - distance) * kPartingShare);

    const float closing = Dot(own.step - other.step, toward);
    const float approach = Dot(own.step, toward);
    if (closing <= 0 || approach <= 0) return change;
    const float gap = std::max(distance - touching, 0.0F);
    if (closing > gap) change -= toward * std::min(closing - gap, approach);

    const float stepLength = Length(own.step);
    const Vec2 left = Perpendicular(own.step) / stepLength;
    const float aside = Dot(offset, left);
    if (std::abs(aside) >= touching) return change;
    const float urgency = 1 - gap / (touching * (kNoticeShare - 1));
    return change + left * ((aside >= 0 ? -1.0F : 1.0F) * std::min(closing, stepLength) * urgency);
}

}  // namespace

std::pair<std::int32_t, std::int32_t> Avoidance::CellOf(Vec2 position) const {
    const auto along = [this](float value) { return static_cast<std::int32_t>(std::floor(value / cellSize_)); };
    return {along(position.x), along(position.y)};
}

// Cells that are neighbours in a row get neighbouring buckets.
std::size_t Avoidance::BucketOf(std::int32_t column, std::int32_t row) const {
    return (static_cast<std::uint32_t>(column) + static_cast<std::uint32_t>(row) * 0x9E37'79B1U) & (starts_.size() - 2);
}

void Avoidance::Index(float clearance) {
    clearance_ = clearance;
    // The floor keeps a cell's number within 32 bits.
    float largest = 0.01F;
    for (const Walker& walker : walkers_) largest = std::max(largest, walker.radius);
    // Twice as far as any two notice each other, so all of an agent's neighbours are in four cells.
    cellSize_ = 4 * kNoticeShare * largest;

    starts_.assign(std::bit_ceil(std::max<std::size_t>(2 * walkers_.size(), 64)) + 1, 0);
    buckets_.clear();
    for (const Walker& walker : walkers_) {
        const auto [column, row] = CellOf(walker.spot.position);
        ++starts_[buckets_.emplace_back(static_cast<std::uint32_t>(BucketOf(column, row)))];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    entries_.resize(walkers_.size());
    for (auto index = static_cast<std::uint32_t>(walkers_.size()); index-- > 0;)
        entries_[--starts_[buckets_[index]]] = {walkers_[index], index};
}

Vec2 Avoidance::StepOf(std::size_t index, float longestStep) const {
    const Walker& own = walkers_[index];
    if (own.radius == 0) return own.step;
    const auto [column, row] = CellOf(own.spot.position - Vec2{cellSize_, cellSize_} / 2);
    const std::array buckets{BucketOf(column, row), BucketOf(column + 1, row), BucketOf(column, row + 1),
                             BucketOf(column + 1, row + 1)};

    Vec2 step = own.step;
    for (const std::size_t bucket : buckets) {
        // In a full bucket, each agent begins with another entry, so that all are seen by someone.
        const std::size_t count = starts_[bucket + 1] - starts_[bucket];
        const std::size_t first = count > kMaxNeighbours ? index % (count - kMaxNeighbours + 1) : 0;
        for (std::size_t place = first; place < std::min(count, first + kMaxNeighbours); ++place) {
            const auto& [other, otherIndex] = entries_[starts_[bucket] + place];
            const Vec2 offset = other.spot.position - own.spot.position;
            const float noticed = kNoticeShare * (own.radius + other.radius);
            if (Dot(offset, offset) >= noticed * noticed || otherIndex == index || other.radius == 0 ||
                std::abs(other.spot.height - own.spot.height) >= clearance_) {
                continue;
            }
            if (const float distance = Length(offset); distance > 0) {
                step += Deflection(own, other, offset, distance);
            } else {
                // Two on one spot part along a line that depends on which two they are.
                const Vec2 line = Heading(static_cast<float>((index + otherIndex) * 137 % 360));
                step += line * (index < otherIndex ? own.radius : -own.radius);
            }
        }
    }
    const float length = Length(step);
    return length > longestStep ? step * (longestStep / length) : step;
}

}  // namespace tickroom::detail
