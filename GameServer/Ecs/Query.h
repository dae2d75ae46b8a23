#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "GameServer/Ecs/Detail/QueryState.h"
#include "GameServer/Ecs/Detail/TermTraits.h"
#include "GameServer/Ecs/QueryTerms.h"
#include "GameServer/Ecs/SystemAccess.h"
#include "GameServer/Ecs/World.h"

namespace tickroom {

// Visits the entities that satisfy every term (see QueryTerms.h). It caches where they are, so make one and keep it.
//
//     Query<Position, const Velocity, Optional<const Boost>, Without<Frozen>> movers(world);
//     movers.Each([](Position& position, const Velocity& velocity, const Boost* boost) { ... });
//
// The order of entities follows from the world's history of changes alone: it is the same in every run and build.
// Queries may nest. A query is used by one thread at a time, except that the parts of its system may share one that
// only reads and has no Changed term.
template <typename... Terms>
class Query {
    static_assert(sizeof...(Terms) <= ecs_limits::kQueryTerms, "A query has at most 16 terms");

public:
    explicit Query(World& world) : state_(std::make_shared<detail::QueryState>(detail::StorageOf(world), kTerms)) {}

    // For a system. The terms tell the schedule which components the system reads and writes.
    explicit Query(SystemAccess& access) : state_(access.DeclareQuery(kTerms)) {}

    // A query cannot be copied, since a copy made by accident would use up the changes that a Changed term reports.
    Query(Query&&) noexcept = default;
    Query& operator=(Query&&) noexcept = default;

    // Calls function([Entity,] components...) for each entity.
    template <typename Function>
    void Each(Function&& function) {
        for (detail::QueryPass pass(*state_); pass.Next();) Data::CallForEachRow(function, pass.Current());
    }

    // Calls function([std::span<const Entity>,] std::span<Component>...) for each stretch of entities that are
    // neighbours in memory.
    template <typename Function>
    void EachChunk(Function&& function) {
        for (detail::QueryPass pass(*state_); pass.Next();) Data::CallWithSpans(function, pass.Current());
    }

    // Calls the function as Each would, for one entity. False, without a call, if the query does not contain it.
    template <typename Function>
    bool Visit(Entity entity, Function&& function) {
        detail::QueryPass pass(*state_);
        if (!pass.Seek(entity)) return false;
        Data::CallForEachRow(function, pass.Current());
        return true;
    }

    bool Contains(Entity entity) const { return state_->Contains(entity); }
    std::size_t Count() const { return state_->Count(); }

private:
    template <typename Node>
    friend class Nodes;
    template <std::size_t kCount>
    friend class Parts;

    using Data = detail::DataTermsOf<Terms...>;
    static constexpr std::array<detail::Term, sizeof...(Terms)> kTerms{detail::TermTraits<Terms>::kTerm...};

    std::shared_ptr<detail::QueryState> state_;  // Shared with the system's access, if there is one.
};

}  // namespace tickroom
