#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "GameServer/Ecs/Query.h"

// Reads a node's components off its members, so that the struct is all there is to write.

namespace tickroom::detail {

template <std::size_t kIndex>
struct AnyMember {
    template <typename T>
    operator T&() const;
};

template <typename Node, std::size_t... kIndices>
constexpr bool TakesMembers(std::index_sequence<kIndices...>) {
    return requires {
        Node{AnyMember<kIndices>{}...};
    };
}

// The longest list that initialises it, or 0.
template <typename Node, std::size_t kMost = ecs_limits::kNodeMembers + 1>
constexpr std::size_t CountMembers() {
    if constexpr (kMost == 0 || TakesMembers<Node>(std::make_index_sequence<kMost>{})) {
        return kMost;
    } else {
        return CountMembers<Node, kMost - 1>();
    }
}

template <typename Member>
struct MemberTerm {
    static_assert(sizeof(Member) == 0,
                  "A node's members are T&, const T&, T* or const T*, after an Entity if it likes");
};
template <typename T>
struct MemberTerm<T&> {
    using Term = T;
};
template <typename T>
struct MemberTerm<T*> {
    using Term = Optional<T>;
};

template <typename... Members>
struct NodeShape {
    using QueryType = Query<typename MemberTerm<Members>::Term...>;

    template <typename Node>
    static Node Make(Entity /*entity*/, Members... members) {
        return {members...};
    }
};

template <typename... Members>
struct NodeShape<Entity, Members...> : NodeShape<Members...> {
    template <typename Node>
    static Node Make(Entity entity, Members... members) {
        return {entity, members...};
    }
};

// Only a structured binding can name the members' types, and C++20 needs one for each number of them.
template <typename Node>
auto ShapeOf(Node& node) {
    constexpr std::size_t kCount = CountMembers<Node>();
    static_assert(std::is_aggregate_v<Node> && kCount >= 1 && kCount <= ecs_limits::kNodeMembers,
                  "A node is a plain struct of one to eight members");
    if constexpr (kCount == 1) {
        auto& [a] = node;
        return NodeShape<decltype(a)>{};
    } else if constexpr (kCount == 2) {
        auto& [a, b] = node;
        return NodeShape<decltype(a), decltype(b)>{};
    } else if constexpr (kCount == 3) {
        auto& [a, b, c] = node;
        return NodeShape<decltype(a), decltype(b), decltype(c)>{};
    } else if constexpr (kCount == 4) {
        auto& [a, b, c, d] = node;
        return NodeShape<decltype(a), decltype(b), decltype(c), decltype(d)>{};
    } else if constexpr (kCount == 5) {
        auto& [a, b, c, d, e] = node;
        return NodeShape<decltype(a), decltype(b), decltype(c), decltype(d), decltype(e)>{};
    } else if constexpr (kCount == 6) {
        auto& [a, b, c, d, e, f] = node;
        return NodeShape<decltype(a), decltype(b), decltype(c), decltype(d), decltype(e), decltype(f)>{};
    } else if constexpr (kCount == 7) {
        auto& [a, b, c, d, e, f, g] = node;
        return NodeShape<decltype(a), decltype(b), decltype(c), decltype(d), decltype(e), decltype(f), decltype(g)>{};
    } else {
        auto& [a, b, c, d, e, f, g, h] = node;
        return NodeShape<decltype(a), decltype(b), decltype(c), decltype(d), decltype(e), decltype(f), decltype(g),
                         decltype(h)>{};
    }
}

template <typename Node>
using NodeShapeOf = decltype(ShapeOf(std::declval<Node&>()));

}  // namespace tickroom::detail
