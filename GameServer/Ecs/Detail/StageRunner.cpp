#include "GameServer/Ecs/Detail/StageRunner.h"

#include <cstdint>
#include <exception>
#include <memory>
#include <span>

#include "GameServer/Ecs/Detail/Storage.h"
#include "ServerCore/Base/Error.h"

namespace tickroom::detail {

StageRunner::StageRunner(Storage& storage, const ScheduleOptions& options)
    : storage_(storage), options_(options), flusher_(storage) {}

void StageRunner::RunSystems(const Stage& stage) {
    for (const Stage::Segment& segment : stage.segments) {
        RunSegment(std::span(stage.systems).subspan(segment.first, segment.graph.followers.size()), segment.graph);
    }
    // Only now, since giving back an id writes where other systems would be reading.
    for (const SystemEntry* entry : stage.systems) {
        if (!entry->failure) continue;
        for (CommandBuffer* buffer : entry->Buffers()) buffer->Discard();
    }
}

void StageRunner::RunSegment(std::span<SystemEntry* const> systems, const TaskGraph& graph) {
    const bool wantsHelp = options_.workers && storage_.EntityCount() >= options_.minEntitiesForWorkers &&
                           options_.workers->HelperCount() > 0;
    if (wantsHelp && !pool_) pool_ = std::make_shared<TaskPool>(*options_.workers);
    TaskPool* pool = wantsHelp ? pool_.get() : nullptr;

    if (systems.front()->IsExclusive()) {
        RunSystem(*systems.front(), pool);
        return;
    }
    // Also on one thread, so that what is refused does not depend on the number of workers.
    const StorageShare share(storage_);
    if (pool && systems.size() > 1) {
        auto run = [&](std::uint32_t index) noexcept { RunSystem(*systems[index], pool); };
        pool->Run(graph, TaskPool::Work::Calling(run));
    } else {
        for (SystemEntry* entry : systems) RunSystem(*entry, pool);
    }
}

void StageRunner::RunSystem(SystemEntry& entry, TaskPool* pool) const noexcept {
    if (entry.State() != SystemState::Active) return;
    if (options_.clock) entry.lastBegan = options_.clock->Now();
    ++entry.runs;
    entry.LendPool(pool);
    try {
        entry.system->Run();
    } catch (...) {
        entry.failure = std::current_exception();
    }
    if (options_.clock) entry.totalTime += entry.lastTime = options_.clock->Now() - entry.lastBegan;
}

}  // namespace tickroom::detail
