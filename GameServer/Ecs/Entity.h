#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <typeindex>  // The lightest header that declares std::hash.

namespace tickroom {

// The id of one entity in one world. A world never gives out the same id twice, so an id that is kept too long finds
// nothing. The default value names no entity.
struct Entity {
    std::uint32_t slot = 0;  // Spread over the whole range: not an index for an array.
    std::uint32_t generation = 0;

    static constexpr Entity FromBits(std::uint64_t bits) {
        return {static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32)};
    }
    constexpr std::uint64_t ToBits() const { return std::uint64_t{generation} << 32 | slot; }

    // False for the default value. Only the world knows whether an entity is alive.
    constexpr explicit operator bool() const { return generation != 0; }

    constexpr auto operator<=>(const Entity&) const = default;
};

// Slot and generation, as in "12v3".
std::string ToString(Entity entity);

}  // namespace tickroom

template <>
struct std::hash<tickroom::Entity> {
    std::size_t operator()(tickroom::Entity entity) const noexcept { return static_cast<std::size_t>(entity.ToBits()); }
};
