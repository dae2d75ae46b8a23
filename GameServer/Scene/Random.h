#pragma once

#include <cstdint>
#include <utility>

#include "GameServer/Physics/Vec2.h"

namespace tickroom {

// A seeded random generator (SplitMix64). Use the one from Scene::GetRandom, which is saved with the scene. Unlike the
// standard distributions, it gives the same numbers with every library. Do not use it for secrets.
struct Random {
    std::uint64_t state = 0;

    std::uint64_t Bits() {
        std::uint64_t bits = state += 0x9E37'79B9'7F4A'7C15;
        bits = (bits ^ bits >> 30) * 0xBF58'476D'1CE4'E5B9;
        bits = (bits ^ bits >> 27) * 0x94D0'49BB'1331'11EB;
        return bits ^ bits >> 31;
    }

    // At least 0, and less than 1.
    float Fraction() { return static_cast<float>(Bits() >> 40) / (1 << 24); }
    float Between(float lowest, float highest) { return lowest + (highest - lowest) * Fraction(); }

    // Both ends included, in either order.
    int Between(int lowest, int highest) {
        if (lowest > highest) std::swap(lowest, highest);
        const auto choices = static_cast<std::uint64_t>(std::int64_t{highest} - lowest + 1);
        return static_cast<int>(lowest + static_cast<std::int64_t>(Bits() % choices));
    }

    bool Chance(float probability) { return Fraction() < probability; }
    Vec2 Direction() { return Heading(360 * Fraction()); }
};

}  // namespace tickroom
