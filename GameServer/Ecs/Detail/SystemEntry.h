#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <memory>
#include <span>
#include <vector>

#include "GameServer/Ecs/Detail/QueryState.h"
#include "GameServer/Ecs/System.h"
#include "GameServer/Ecs/SystemOptions.h"

namespace tickroom::detail {

// A system as its schedule keeps it. While systems run, each entry is written only by the thread that runs it.
struct SystemEntry {
    std::unique_ptr<SystemAccess> access;
    std::unique_ptr<System> system;  // After `access`, which it refers to until it is destroyed.
    SystemOptions options;
    std::vector<SystemEntry*> dependents;

    bool enabled = true;
    bool groupEnabled = true;
    bool removed = false;  // It is destroyed once no frame is using it.
    // What it threw in this frame.
    std::exception_ptr failure;

    std::uint64_t runs = 0;
    Duration lastTime{};
    Duration totalTime{};
    TimePoint lastBegan{};

    SystemState State() const {
        if (!enabled || !groupEnabled || removed) return SystemState::Disabled;
        const bool pending =
            !access->awaited_.empty() && std::ranges::none_of(access->awaited_, &QueryState::HasEverMatched);
        return pending ? SystemState::Pending : SystemState::Active;
    }

    bool IsExclusive() const { return access->exclusive_; }
    std::span<CommandBuffer* const> Buffers() const { return access->buffers_; }
    void Seal() const { access->sealed_ = true; }
    void LendPool(TaskPool* pool) const { access->pool_ = pool; }
};

}  // namespace tickroom::detail
