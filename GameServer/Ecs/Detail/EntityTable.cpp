#include "GameServer/Ecs/Detail/EntityTable.h"

#include <fmt/core.h>

#include "ServerCore/Base/Error.h"

namespace tickroom::detail {

EntityTable::EntityTable(std::uint32_t lastGeneration) : lastGeneration_(lastGeneration) {
    OpenLane();
}

LaneId EntityTable::OpenLane() {
    LaneId lane = 0;
    while (lane < lanes_.size() && lanes_[lane].open) ++lane;
    if (lane == ecs_limits::kLanes) {
        throw Error(fmt::format("a world has at most {} Commands at a time", ecs_limits::kLanes - 1));
    }
    if (lane == lanes_.size()) lanes_.emplace_back();
    lanes_[lane].open = true;
    return lane;
}

Entity EntityTable::Reserve(LaneId laneId) {
    Lane& lane = lanes_[laneId];
    const std::uint32_t firstSlot = laneId * kLaneSlots;
    if (lane.firstFree != kNone) {
        const EntityRecord& record = lane.records[lane.firstFree];
        return {firstSlot + std::exchange(lane.firstFree, record.row), record.generation};
    }
    if (lane.slotsUsed == kLaneSlots) {
        throw Error(fmt::format("a world, or one Commands, spawns at most {} entities that live at once",
                                ecs_limits::kEntitiesPerLane));
    }
    return {firstSlot + lane.slotsUsed++, 1};
}

EntityRecord& EntityTable::Claim(Entity entity) {
    std::vector<EntityRecord>& records = lanes_[LaneOf(entity)].records;
    while (records.size() <= IndexOf(entity)) records.emplace_back();
    return records[IndexOf(entity)];
}

void EntityTable::Release(Entity entity) noexcept {
    EntityRecord& record = At(entity);
    if (entity.generation == lastGeneration_) {
        // Wrapping around would bring the slot's first handles back to life, so it stays off the free list.
        record = {.generation = 0};
        return;
    }
    record = {.generation = entity.generation + 1,
              .row = std::exchange(lanes_[LaneOf(entity)].firstFree, IndexOf(entity))};
}

}  // namespace tickroom::detail
