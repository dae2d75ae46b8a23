#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "GameServer/Physics/Spot.h"

namespace tickroom::detail {

// Bends each agent's step round its neighbours. An agent passes on the right of one that is straight ahead, does not
// press into one that it touches, and moves out of one that it overlaps. Every answer is from where all of them stood
// before the step. One thread at a time.
class Avoidance {
public:
    // In each of the four cells around an agent, only so many are looked at. So a heap of agents costs no more each
    // than a crowd.
    static constexpr std::size_t kMaxNeighbours = 24;

    struct Walker {
        Spot spot;
        float radius = 0;
        // The way that it would go alone.
        Vec2 step;
    };

    // Fill Walkers, call Index, and then ask for each one's step. Those whose heights differ by the clearance do not
    // meet.
    std::vector<Walker>& Walkers() { return walkers_; }
    void Index(float clearance);
    Vec2 StepOf(std::size_t index, float longestStep) const;

private:
    struct Entry {
        Walker walker;
        std::uint32_t index;
    };

    std::pair<std::int32_t, std::int32_t> CellOf(Vec2 position) const;
    std::size_t BucketOf(std::int32_t column, std::int32_t row) const;

    std::vector<Walker> walkers_;
    float clearance_ = 0;
    float cellSize_ = 1;
    // A hashed grid: the entries are sorted by bucket, and each bucket begins at its start.
    std::vector<Entry> entries_;
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> buckets_;
};

}  // namespace tickroom::detail
