#pragma once

#include <memory>
#include <span>
#include <typeinfo>
#include <vector>

namespace tickroom {

class Commands;
class World;

namespace detail {
struct Term;
}  // namespace detail

// What one system touches. A system is handed this when it is made, and gets its queries, singletons and commands from
// it, so that having a thing and declaring it are one step.
class SystemAccess {
public:
    explicit SystemAccess(World& world);
    ~SystemAccess();
    SystemAccess(const SystemAccess&) = delete;
    SystemAccess& operator=(const SystemAccess&) = delete;

    // The system's own Commands.
    Commands& UseCommands();

    // The whole world, with the right to change it directly. Such a system conflicts with every other.
    World& UseWorld();

    // For something of the game's own, outside the world, that is known by its type.
    template <typename Resource>
    void Reads() {
        uses_.push_back({Kind::Resource, &typeid(Resource), false});
    }
    template <typename Resource>
    void Writes() {
        uses_.push_back({Kind::Resource, &typeid(Resource), true});
    }

    // Whether one of the two writes something that the other uses.
    bool ConflictsWith(const SystemAccess& other) const;

private:
    template <typename... Terms>
    friend class Query;
    template <typename T>
    friend class Singleton;
    friend class Schedule;

    enum class Kind { Component, Singleton, Resource };

    struct Use {
        Kind kind;
        const std::type_info* type;
        bool writes;
    };

    World& DeclareQuery(std::span<const detail::Term> terms);
    World& DeclareSingleton(const std::type_info& type, bool writes);

    World& world_;
    std::vector<Use> uses_;
    std::unique_ptr<Commands> commands_;  // Only on request, since each takes one of the world's lanes.
    bool usesWorld_ = false;
};

}  // namespace tickroom
