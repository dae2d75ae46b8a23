#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdint>
#include <vector>

// The work that every contender does: four kinds of entity, made in turn, and seven systems.

namespace workload {

struct Position {
    float x, y;
};
struct Velocity {
    float x, y;
};
struct Target {
    float x, y;
};
struct Health {
    std::int32_t points, most;
};
struct Poison {
    std::int32_t perTick;
};
struct Lifetime {
    float seconds;
};
struct Animation {
    std::int32_t frame, clip;
};
// What add_remove adds and removes.
struct Shield {
    float strength, seconds;
};

inline constexpr float kDelta = 0.05F;

// Calls spawn(components...) for entity number `index`.
template <typename Spawn>
auto Make(std::int64_t index, Spawn spawn) {
    const Position position{static_cast<float>(index % 997), static_cast<float>(index % 991)};
    const Velocity velocity{static_cast<float>(index % 13) + 1, 7};
    const Health health{static_cast<std::int32_t>(index % 100), 100};
    switch (index % 4) {
        case 0: return spawn(position, velocity, health, Animation{});
        case 1: return spawn(position, velocity, health, Animation{}, Poison{2}, Target{500, 500});
        case 2: return spawn(position, velocity, Lifetime{3});
        default: return spawn(position, health, Animation{});
    }
}

inline constexpr auto kMove = [](Position& position, const Velocity& velocity) {
    position.x += velocity.x * kDelta;
    position.y += velocity.y * kDelta;
};
inline constexpr auto kConfine = [](Position& position) {
    position.x = std::min(std::max(position.x, 1.0F), 1000.0F);
    position.y = std::min(std::max(position.y, 1.0F), 1000.0F);
};
inline constexpr auto kSteer = [](const Position& position, Velocity& velocity, const Target& target) {
    velocity.x += (target.x - position.x) * kDelta;
    velocity.y += (target.y - position.y) * kDelta;
};
inline constexpr auto kSicken = [](Health& health, const Poison& poison) {
    health.points = std::max(health.points - poison.perTick, 0);
};
inline constexpr auto kHeal = [](Health& health) { health.points = std::min(health.points + 1, health.most); };
inline constexpr auto kAge = [](Lifetime& lifetime) { lifetime.seconds -= kDelta; };
inline constexpr auto kAnimate = [](const Health& health, Animation& animation) {
    animation.clip = health.points < 20 ? 1 : 0;
    animation.frame = (animation.frame + 1) & 7;
};

// Adds up the state after a fixed number of frames, so that the suite can see that all did the same work.
struct Checksum {
    static constexpr int kFrames = 3;

    void operator()(const Position& value) { sum += static_cast<std::int64_t>(value.x * 16 + value.y * 64); }
    void operator()(const Health& value) { sum += value.points; }
    void operator()(const Lifetime& value) { sum += static_cast<std::int64_t>(value.seconds * 100); }
    void operator()(const Animation& value) { sum += value.frame + value.clip; }

    std::int64_t sum = 0;
};

// Times update(), after the frames for the checksum.
template <typename Update, typename Sum>
void TimeUpdates(benchmark::State& state, Update update, Sum sum) {
    for (int frame = 0; frame < Checksum::kFrames; ++frame) update();
    Checksum checksum;
    sum(checksum);
    state.counters["checksum"] = static_cast<double>(checksum.sum);
    for ([[maybe_unused]] auto iteration : state) {
        update();
        benchmark::ClobberMemory();
    }
}

// Times step(), once it has run and the memory for it exists.
template <typename Step>
void TimeSteadyState(benchmark::State& state, Step step) {
    step();
    for ([[maybe_unused]] auto iteration : state) step();
}

inline void Sizes(benchmark::internal::Benchmark* benchmark) {
    benchmark->Arg(1000)->Arg(16'000)->Arg(1'000'000);
}

}  // namespace workload
