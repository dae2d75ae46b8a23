#pragma once

#include <concepts>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "GameServer/Ecs/Commands.h"
#include "GameServer/Ecs/Detail/FunctionSystem.h"
#include "GameServer/Ecs/System.h"

namespace tickroom {

struct SystemOptions {
    // Required, and unique in its schedule.
    std::string name;
    // Layers run strictly in turn, lowest first, and the commands of each are flushed before the next.
    int layer = 0;
    // Within a layer, lower goes first; equals go in the order in which they were added.
    int priority = 0;
};

// Owns systems and runs them in order on one world, which may have several schedules. It is used by the thread that is
// running the world.
class Schedule {
public:
    explicit Schedule(World& world);
    ~Schedule();
    Schedule(const Schedule&) = delete;
    Schedule& operator=(const Schedule&) = delete;

    // Adds a lambda or function whose parameters declare its access: any of Query<...>&, Singleton<T>, Commands& and
    // World&, or a type of your own that is constructed from SystemAccess&. They are made once, here.
    //
    //     schedule.Add({.name = "Move"}, [](Query<Position, const Velocity>& movers) { movers.Each(...); });
    template <detail::SystemFunction Function>
    void Add(SystemOptions options, Function function) {
        Add<detail::FunctionSystemFor<Function>>(std::move(options), std::move(function));
    }

    // Adds T(access, arguments...). A system added during Run starts with the next one.
    template <std::derived_from<System> T, typename... Arguments>
    T& Add(SystemOptions options, Arguments&&... arguments) {
        auto access = std::make_unique<SystemAccess>(world_);
        auto system = std::make_unique<T>(*access, std::forward<Arguments>(arguments)...);
        T& added = *system;
        Adopt({std::move(options), std::move(access), std::move(system)});
        return added;
    }

    // Runs every system once, on the calling thread.
    //
    // A system that throws keeps what it wrote but loses the commands it had queued, which may describe half an
    // entity. The other systems still run; then Run throws one Error that names each failure, and can be called again.
    void Run();

private:
    struct Entry {
        SystemOptions options;
        std::unique_ptr<SystemAccess> access;
        std::unique_ptr<System> system;  // After `access`, which it refers to until it is destroyed.
    };

    void Adopt(Entry entry);
    void AdmitNewcomers();
    void RunLayer(std::span<Entry> layer, std::string& failures);
    void RunSystem(Entry& entry);

    World& world_;
    std::vector<Entry> entries_;  // In running order.
    std::vector<Entry> newcomers_;
    std::vector<detail::CommandBuffer*> layerBuffers_;
    std::unique_ptr<detail::CommandFlusher> flusher_;
    bool running_ = false;
};

}  // namespace tickroom
