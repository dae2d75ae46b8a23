#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "GameServer/Ecs/Limits.h"

namespace tickroom::detail {

// A component type's number in one world, given in order of first use.
using ComponentId = std::uint32_t;

// A reading of a world's change clock. It starts at 1, so that everything is newer than 0.
using Version = std::uint64_t;

// Stands for "no such index" wherever the ECS keeps a 32-bit index.
inline constexpr std::uint32_t kNone = 0xFFFF'FFFF;

// What untyped code needs to handle a component. There is one constant per type, and its address is the type's key,
// which spares a process-wide counter. The address is only ever looked up: no order depends on it.
struct ComponentType {
    const std::type_info* info;
    std::size_t size;
    std::size_t alignment;
    bool isEmpty;
    bool isTriviallyCopyable;
    void (*moveConstruct)(void* to, void* from) noexcept;
    void (*destructor)(void* value) noexcept;  // Null when there is nothing to do.

    void Destroy(void* value) const noexcept {
        if (destructor) destructor(value);
    }
};

template <typename T>
void MoveConstruct(void* to, void* from) noexcept {
    ::new (to) T(std::move(*static_cast<T*>(from)));
}

template <typename T>
void Destruct(void* value) noexcept {
    static_cast<T*>(value)->~T();
}

template <typename T>
constexpr ComponentType DescribeComponent() {
    static_assert(std::is_object_v<T> && std::is_move_constructible_v<T>, "A component is a value that can be moved");
    static_assert(sizeof(T) <= ecs_limits::kComponentBytes, "A component takes at most 64 KiB");
    return {&typeid(T),
            sizeof(T),
            alignof(T),
            std::is_empty_v<T>,
            std::is_trivially_copyable_v<T>,
            &MoveConstruct<T>,
            std::is_trivially_destructible_v<T> ? nullptr : &Destruct<T>};
}

template <typename T>
inline constexpr ComponentType kComponentType = DescribeComponent<T>();

template <typename T>
constexpr const ComponentType* ComponentTypeOf() {
    return &kComponentType<std::remove_const_t<T>>;
}

// One component to add, replace or remove.
struct Change {
    const ComponentType* type;
    void* value;             // Moved from, and still the caller's to destroy. Null removes the component.
    ComponentId id = kNone;  // Filled in by Storage, which then looks the type up only once.
};

template <typename T>
Change Adding(T& value) {
    return {ComponentTypeOf<T>(), std::addressof(value)};
}

template <typename T>
Change Removing() {
    return {ComponentTypeOf<T>(), nullptr};
}

// The types that one call adds or removes. There is one constant for each list, whose address is the key under which a
// world remembers where such a call leads.
struct Bundle {
    std::span<const ComponentType* const> types;
    bool adds;
};

template <typename... Components>
inline constexpr std::array<const ComponentType*, sizeof...(Components)> kTypeList{ComponentTypeOf<Components>()...};

template <bool kAdds, typename... Components>
inline constexpr Bundle kBundle{kTypeList<Components...>, kAdds};

// Moves each component to the place that was made for it. A null place skips one that a later argument overrides.
template <typename... Components>
void ConstructAt([[maybe_unused]] void* const* places, Components&... components) noexcept {
    ((*places ? MoveConstruct<Components>(*places, std::addressof(components)) : void(), ++places), ...);
}

}  // namespace tickroom::detail
