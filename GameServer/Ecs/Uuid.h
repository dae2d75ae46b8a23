#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "GameServer/Ecs/Entity.h"

namespace tickroom {

class World;

// A component for an identity that outlasts one world: an Entity means nothing in another, or in a database.
struct Uuid {
    std::uint64_t high = 0;
    std::uint64_t low = 0;

    // A version 4 UUID. The caller brings the randomness, so that a seeded world stays repeatable.
    static constexpr Uuid FromRandomBits(std::uint64_t first, std::uint64_t second) {
        return {(first & ~std::uint64_t{0xF000}) | 0x4000, second >> 2 | std::uint64_t{1} << 63};
    }
    // Reads the form that ToString gives, in upper or lower case. Returns nothing for any other text.
    static std::optional<Uuid> Parse(std::string_view text);

    constexpr auto operator<=>(const Uuid&) const = default;
};

// As in "123e4567-e89b-42d3-a456-426614174000".
std::string ToString(const Uuid& uuid);

// Searches every entity that has a Uuid. The result is false if none has this one.
Entity FindByUuid(World& world, const Uuid& uuid);

}  // namespace tickroom
