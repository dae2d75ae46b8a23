#pragma once

#include <memory>
#include <span>
#include <typeinfo>
#include <vector>

namespace tickroom {

class Commands;
class Schedule;
class World;

namespace detail {
class CommandBuffer;
class PartRunner;
class QueryState;
struct SystemEntry;
class TaskPool;
struct Term;

// For what belongs to a whole system, and so would be a race between its parts. `action` completes "a part cannot ...".
[[noreturn]] void ThrowInPart(const char* action);
}  // namespace detail

// Records what one system reads and writes, so that the schedule knows which systems may run together. A system's
// constructor is given this, and makes its queries, singletons and commands from it, which declares them. Nothing can
// be declared once the system has been made.
class SystemAccess {
public:
    explicit SystemAccess(World& world, Schedule* schedule = nullptr);
    ~SystemAccess();
    SystemAccess(const SystemAccess&) = delete;
    SystemAccess& operator=(const SystemAccess&) = delete;

    // The system's own Commands.
    Commands& UseCommands();

    // Either makes the system exclusive: it runs alone, on the thread that runs the schedule, and may change the world
    // directly and the schedule too.
    World& UseWorld();
    Schedule& UseSchedule();

    // These declare the use of an object of your own, outside the world. Its type stands for the object.
    template <typename Resource>
    void Reads() {
        Declare(Kind::Resource, typeid(Resource), false);
    }
    template <typename Resource>
    void Writes() {
        Declare(Kind::Resource, typeid(Resource), true);
    }

    // Whether one of the two writes something that the other uses.
    bool ConflictsWith(const SystemAccess& other) const;

private:
    template <typename... Terms>
    friend class Query;
    template <typename Node>
    friend class Nodes;
    template <typename T>
    friend class Singleton;
    template <typename Event>
    friend class EventReader;
    template <typename Event>
    friend class EventWriter;
    friend class detail::PartRunner;
    friend struct detail::SystemEntry;

    enum class Kind { Component, Singleton, Event, Resource };

    struct Use {
        Kind kind;
        const std::type_info* type;
        bool writes;
    };

    World& Declare(Kind kind, const std::type_info& type, bool writes);
    std::shared_ptr<detail::QueryState> DeclareQuery(std::span<const detail::Term> terms);
    void WaitFor(const std::shared_ptr<detail::QueryState>& nodes) { awaited_.push_back(nodes.get()); }
    Commands& AddCommands();
    void RequireUnsealed() const;

    World& world_;
    Schedule* schedule_;
    std::vector<Use> uses_;
    std::vector<std::shared_ptr<detail::QueryState>> queries_;
    std::vector<const detail::QueryState*> awaited_;

    // The system's own and its parts', in the order of flushing. Only on request, since each takes a lane.
    std::vector<std::unique_ptr<Commands>> commands_;
    std::vector<detail::CommandBuffer*> buffers_;
    Commands* ownCommands_ = nullptr;

    detail::TaskPool* pool_ = nullptr;  // Set for each run; null to run the parts in turn.
    bool exclusive_ = false;
    bool sealed_ = false;
    bool inParts_ = false;  // Set before its parts start, and cleared once all have ended.
};

// As a lambda's parameters, these declare a resource of the game's own, which the lambda reaches through its captures.
template <typename Resource>
struct Reads {
    explicit Reads(SystemAccess& access) { access.Reads<Resource>(); }
};

template <typename Resource>
struct Writes {
    explicit Writes(SystemAccess& access) { access.Writes<Resource>(); }
};

}  // namespace tickroom
