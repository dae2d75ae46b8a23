#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Ecs/Commands.h"
#include "GameServer/Ecs/Detail/FunctionSystem.h"
#include "GameServer/Ecs/System.h"
#include "GameServer/Ecs/SystemOptions.h"

namespace tickroom {

class Workers;

namespace detail {
class SystemOrder;
class StageRunner;
}  // namespace detail

// How a schedule shares out and times its systems.
struct ScheduleOptions {
    // Without workers everything runs on the caller's thread. Either way the results are the same.
    Workers* workers = nullptr;
    // A world with fewer entities runs on the caller's thread too: waking a worker would cost more than it saves.
    std::size_t minEntitiesForWorkers = 4096;
    // If it is set, the schedule times each system. Systems never see the clock.
    const Clock* clock = nullptr;
};

// Owns systems and runs them on one world. A world may have several schedules.
//
// Call it from the thread that runs the world. During Run, only an exclusive system (one that takes the World or the
// Schedule) may call it. A function that is given the name of an unknown system throws Error.
class Schedule {
public:
    // Returns whether the first system goes before the second. It is asked only about systems with equal priorities.
    using TieBreak = std::function<bool(const SystemOptions&, const SystemOptions&)>;

    explicit Schedule(World& world, const ScheduleOptions& options = {});
    ~Schedule();
    Schedule(const Schedule&) = delete;
    Schedule& operator=(const Schedule&) = delete;

    // Adds a lambda or function whose parameters declare its access: Commands&, World&, Schedule&, or any type that is
    // constructed from SystemAccess&, such as Query, Nodes, Singleton, EventReader and Parts. They are made once, here.
    //
    //     schedule.Add({.name = "Move"}, [](Query<Position, const Velocity>& movers) { movers.Each(...); });
    template <detail::SystemFunction Function>
    void Add(SystemOptions options, Function function) {
        Add<detail::FunctionSystemFor<Function>>(std::move(options), std::move(function));
    }

    // Adds T(access, arguments...). A system added during Run starts with the next one.
    template <std::derived_from<System> T, typename... Arguments>
    T& Add(SystemOptions options, Arguments&&... arguments) {
        std::unique_ptr<SystemAccess> access = Admit(options);
        auto system = std::make_unique<T>(*access, std::forward<Arguments>(arguments)...);
        T& added = *system;
        Adopt(std::move(options), std::move(access), std::move(system));
        return added;
    }

    bool Has(std::string_view name) const;

    // These four take effect at once. A system runs while both it and its group are enabled; one that is disabled keeps
    // its place, its unread events and its unseen changes.
    void Remove(std::string_view name);
    void RemoveGroup(std::string_view group);
    void SetEnabled(std::string_view name, bool enabled);
    void SetGroupEnabled(std::string_view group, bool enabled);

    // From the next Run, `first` finishes before `then` starts, whatever their priorities. Throws Error, and changes
    // nothing, if that would close a cycle or go against the layers.
    void AddDependency(std::string_view first, std::string_view then);
    // False if there was none.
    bool RemoveDependency(std::string_view first, std::string_view then);
    void SetTieBreak(TieBreak tieBreak);

    // Gives the layer a name for ToText, ToGraphviz and error messages.
    void NameLayer(int layer, std::string name);

    // Runs each system once, and returns when all have finished.
    //
    // A system that throws keeps what it wrote but loses the commands it had queued, which may describe half an
    // entity. The other systems still run; then Run throws one Error that names each failure, and can be called again.
    void Run();

    // Describes the systems as data, as text or as a Graphviz graph, in an order in which they could run one by one.
    std::vector<SystemInfo> Systems() const;
    std::string ToText() const;
    std::string ToGraphviz() const;

private:
    std::unique_ptr<SystemAccess> Admit(const SystemOptions& options);
    void Adopt(SystemOptions options, std::unique_ptr<SystemAccess> access, std::unique_ptr<System> system);
    detail::SystemOrder& OrderToChange();
    std::string LayerName(int layer) const;

    World& world_;
    std::unique_ptr<detail::StageRunner> runner_;
    std::unique_ptr<detail::SystemOrder> order_;
    std::set<std::string, std::less<>> disabledGroups_;
    std::map<int, std::string> layerNames_;
    bool running_ = false;
};

}  // namespace tickroom
