#include "GameServer/Ecs/Detail/Storage.h"

#include <fmt/core.h>

#include "ServerCore/Base/Error.h"

namespace tickroom::detail {

ComponentId Storage::RegisterType(const ComponentType* type) {
    if (const ComponentId known = FindType(type); known != kNone) return known;
    if (types_.size() == ecs_limits::kComponentTypes) {
        throw Error(fmt::format("cannot use {}: a world has at most {} component types", TypeName(*type->info),
                                ecs_limits::kComponentTypes));
    }
    const auto id = static_cast<ComponentId>(types_.size());
    typeIndex_.MakeRoom();
    types_.push_back({std::make_unique<ChunkPool>(*type)});
    typeIndex_.Insert(type, id);
    return id;
}

void Storage::Apply(Entity entity, std::span<Change> changes) {
    // Constructors and destructors of components run below, and must not start another change.
    const StorageLock lock(*this);
    EntityRecord& record = entities_.At(entity);
    const ComponentMask before = record.archetype == kNone ? ComponentMask{} : ArchetypeAt(record.archetype).Mask();
    ComponentMask after = before;
    ApplyToMask(after, changes);

    std::uint32_t destination = archetypeIndex_.Find(after);
    if (destination == kNone) destination = AddArchetype(after);
    if (destination != record.archetype) Move(entity, record, destination);

    Archetype& archetype = ArchetypeAt(destination);
    ComponentMask settled;
    for (std::size_t index = changes.size(); index-- > 0;) {
        const Change& change = changes[index];
        if (change.id == kNone || settled.Has(change.id)) continue;
        settled.Add(change.id);
        if (!change.value) continue;
        Column& column = *archetype.Find(change.id);
        if (before.Has(change.id)) column.Destroy(record.row);
        change.type->moveConstruct(column.At(record.row), change.value);
        column.MarkChanged(record.row, 1, Now());
    }
}

void Storage::Despawn(Entity entity) noexcept {
    const StorageLock lock(*this);
    const EntityRecord record = entities_.At(entity);
    entities_.Release(entity);
    if (record.archetype == kNone) return;
    EraseRow(record);
    --entityCount_;
}

void Storage::TrackChanges(ComponentId id) {
    if (types_[id].tracked) return;
    for (const auto& archetype : archetypes_) {
        if (Column* column = archetype->Find(id)) column->TrackChanges();
    }
    types_[id].tracked = true;
}

void Storage::ThrowLocked(const char* action) {
    throw Error(fmt::format(
        "cannot {} while a query, a flush or a system that does not take the World is running: queue the change in "
        "Commands",
        action));
}

void Storage::ApplyToMask(ComponentMask& mask, std::span<Change> changes) {
    for (Change& change : changes) {
        change.id = FindType(change.type);
        if (change.value) {
            if (change.id == kNone) change.id = RegisterType(change.type);
            mask.Add(change.id);
        } else if (change.id != kNone) {
            mask.Remove(change.id);
        }
    }
}

std::uint32_t Storage::AddArchetype(const ComponentMask& mask) {
    if (archetypes_.size() == ecs_limits::kArchetypes) {
        throw Error(fmt::format("a world has at most {} combinations of component types", ecs_limits::kArchetypes));
    }
    std::vector<Column> columns;
    for (ComponentId id = 0; id < types_.size(); ++id) {
        if (!mask.Has(id)) continue;
        columns.emplace_back(id, *types_[id].pool);
        if (types_[id].tracked) columns.back().TrackChanges();
    }
    const auto index = static_cast<std::uint32_t>(archetypes_.size());
    archetypeIndex_.MakeRoom();
    archetypes_.push_back(std::make_unique<Archetype>(mask, std::move(columns)));
    archetypeIndex_.Insert(mask, index);
    return index;
}

// Leaves the columns that only the destination has for the caller to fill.
void Storage::Move(Entity entity, EntityRecord& record, std::uint32_t destination) {
    Archetype& archetype = ArchetypeAt(destination);
    const std::uint32_t row = archetype.Append(entity);
    if (record.archetype == kNone) {
        ++entityCount_;
    } else {
        for (Column& source : ArchetypeAt(record.archetype).Columns()) {
            if (Column* column = archetype.Find(source.Id())) column->MoveIn(row, source, record.row);
        }
        EraseRow(record);
    }
    record.archetype = destination;
    record.row = row;
}

void Storage::EraseRow(const EntityRecord& record) noexcept {
    if (const Entity moved = ArchetypeAt(record.archetype).Erase(record.row)) entities_.At(moved).row = record.row;
}

}  // namespace tickroom::detail
