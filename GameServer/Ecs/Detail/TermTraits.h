#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include "GameServer/Ecs/Detail/QueryState.h"
#include "GameServer/Ecs/QueryTerms.h"

namespace tickroom::detail {

// The terms that give a callback an argument, with the loops that call it.
template <typename... Terms>
struct DataTerms {
    template <typename Function>
    static void CallForEachRow(Function& function, const Rows& rows) {
        Unpack(rows, std::index_sequence_for<Terms...>{}, [&](typename Terms::Component*... columns) {
            // Everything that the loop needs is a local, which lets the compiler vectorise it.
            [[maybe_unused]] const Entity* const entities = rows.entities;
            const std::size_t count = rows.count;
            const auto call = [&](std::size_t row) {
                if constexpr (std::is_invocable_v<Function&, typename Terms::Argument...>) {
                    function(Terms::Row(columns, row)...);
                } else {
                    static_assert(std::is_invocable_v<Function&, Entity, typename Terms::Argument...>,
                                  "The callback takes an Entity if it likes, then T& for each T, const T& for each "
                                  "const T and T* for each Optional<T>, in the order of the query's terms");
                    function(Entity{entities[row]}, Terms::Row(columns, row)...);
                }
            };
            // At -O2, GCC vectorises only a loop that leaves no rows over.
            const std::size_t bulk = count & ~std::size_t{7};
            for (std::size_t row = 0; row < bulk; ++row) call(row);
            for (std::size_t row = bulk; row < count; ++row) call(row);
        });
    }

    // Rows `first` to `first + count` of them.
    static Rows Slice(const Rows& rows, std::size_t first, std::size_t count) {
        Rows slice{rows.entities + first, count, {}};
        Unpack(rows, std::index_sequence_for<Terms...>{}, [&](typename Terms::Component*... columns) {
            slice.columns = {const_cast<void*>(static_cast<const void*>(columns ? columns + first : nullptr))...};
        });
        return slice;
    }

    template <typename Function>
    static void CallWithSpans(Function& function, const Rows& rows) {
        Unpack(rows, std::index_sequence_for<Terms...>{}, [&](typename Terms::Component*... columns) {
            if constexpr (std::is_invocable_v<Function&, std::span<typename Terms::Component>...>) {
                function(Terms::Span(columns, rows.count)...);
            } else {
                function(std::span(rows.entities, rows.count), Terms::Span(columns, rows.count)...);
            }
        });
    }

private:
    template <std::size_t... Indices, typename Body>
    static void Unpack([[maybe_unused]] const Rows& rows, std::index_sequence<Indices...>, Body body) {
        body(static_cast<typename Terms::Component*>(rows.columns[Indices])...);
    }
};

// Joins two lists, inside decltype.
template <typename... Left, typename... Right>
DataTerms<Left..., Right...> operator+(DataTerms<Left...>, DataTerms<Right...>);

template <typename T>
struct TermTraits {
    static_assert(!std::is_reference_v<T>, "A query's term is T or const T, without the &");
    using Component = T;
    using Argument = T&;
    using Data = DataTerms<TermTraits>;
    static constexpr Term kTerm{ComponentTypeOf<T>(), TermKind::Required, !std::is_const_v<T>};

    static T& Row(T* column, std::size_t row) { return column[row]; }
    static std::span<T> Span(T* column, std::size_t count) { return {column, count}; }
};

template <typename T>
struct TermTraits<Optional<T>> {
    using Component = T;
    using Argument = T*;
    using Data = DataTerms<TermTraits>;
    static constexpr Term kTerm{ComponentTypeOf<T>(), TermKind::Optional, !std::is_const_v<T>};

    static T* Row(T* column, std::size_t row) { return column ? column + row : nullptr; }
    static std::span<T> Span(T* column, std::size_t count) { return {column, column ? count : 0}; }
};

template <typename T, TermKind kKind>
struct FilterTraits {
    using Data = DataTerms<>;
    static constexpr Term kTerm{ComponentTypeOf<T>(), kKind, false};
};

template <typename T>
struct TermTraits<With<T>> : FilterTraits<T, TermKind::With> {};

template <typename T>
struct TermTraits<Without<T>> : FilterTraits<T, TermKind::Without> {};

template <typename T>
struct TermTraits<Changed<T>> : FilterTraits<T, TermKind::Changed> {};

template <typename... Terms>
using DataTermsOf = decltype((DataTerms<>{} + ... + typename TermTraits<Terms>::Data{}));

}  // namespace tickroom::detail
