#pragma once

#include <cstddef>
#include <optional>

#include "GameServer/Ecs/Detail/NodeTraits.h"

namespace tickroom {

// A query whose terms are the members of a plain struct, the node. A T& member is written, a const T& member is read,
// a pointer is optional, and a first member of type Entity is the entity.
//
//     struct Mover { Position& position; const Velocity& velocity; };
//     Nodes<Mover> movers(world);
//     movers.Each([](Mover mover) { mover.position.x += mover.velocity.x; });
//
// A node is a view, as cheap as the references in it and valid as long.
template <typename Node>
class Nodes {
public:
    explicit Nodes(World& world) : query_(world) {}

    // For a system. The system does not run until the world has held an entity that fits one of its Nodes.
    explicit Nodes(SystemAccess& access) : query_(access) { access.WaitFor(query_.state_); }

    // Calls function(Node) for each entity that has the node's components.
    template <typename Function>
    void Each(Function&& function) {
        query_.Each(Calling(function));
    }

    std::optional<Node> TryGet(Entity entity) {
        std::optional<Node> found;
        auto keep = [&](Node node) { found.emplace(node); };
        query_.Visit(entity, Calling(keep));
        return found;
    }

    // Throws an Error that names the components which the entity lacks.
    Node Get(Entity entity) {
        if (std::optional<Node> node = TryGet(entity)) return *node;
        query_.state_->ThrowMismatch(entity, typeid(Node));
    }

    bool Contains(Entity entity) const { return query_.Contains(entity); }
    std::size_t Count() const { return query_.Count(); }

private:
    template <std::size_t kCount>
    friend class Parts;

    using Shape = detail::NodeShapeOf<Node>;

    template <typename Function>
    static auto Calling(Function& function) {
        return
            [&function](Entity entity, auto&&... members) { function(Shape::template Make<Node>(entity, members...)); };
    }

    typename Shape::QueryType query_;
};

// Returns one entity as a node, and throws like Nodes::Get. It builds a query each time, so keep a Nodes for frequent
// use.
template <typename Node>
Node NodeOf(World& world, Entity entity) {
    return Nodes<Node>(world).Get(entity);
}

}  // namespace tickroom
