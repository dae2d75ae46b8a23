#include "GameServer/Room/GameDefinition.h"

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Navigation/NavCache.h"
#include "GameServer/Replication/Rewind.h"
#include "GameServer/Replication/SnapshotEncoder.h"
#include "GameServer/Room/OptionLimits.h"
#include "GameServer/Scene/MapWalls.h"
#include "GameServer/Scene/Resources/Readers.h"
#include "GameServer/Scene/Resources/ResourceFolder.h"

namespace tickroom {

GameDefinition::GameDefinition(std::filesystem::path assets)
    : resources_(std::move(assets)), navMeshes_(std::make_shared<detail::NavCache>()) {
    scenes_->AddComponent<Networked>("tickroom.Networked", &Networked::kind, &Networked::isEverywhere,
                                     &Networked::onlyFor, &Networked::asksCanSee);
    scenes_->AddComponent<Avatar>("tickroom.Avatar", &Avatar::player, &Avatar::name);
    scenes_->AddComponent<OwnedBy>("tickroom.OwnedBy", &OwnedBy::avatar);
    scenes_->AddComponent<OnTeam>("tickroom.OnTeam", &OnTeam::team);
    // Its history is only as old as a player's lag, and starts again in a restored room.
    scenes_->AddComponent<Rewindable>(
        "tickroom.Rewindable", 1U, [](const Rewindable&, SaveWriter&) {}, [](SaveReader&) { return Rewindable(); });
}

void GameDefinition::AddRoomType(RoomType type) {
    try {
        if (type.name.empty() || roomTypes_.contains(type.name)) throw Error("it needs a name of its own");
        if (!type.onJoin) throw Error("it needs an onJoin");
        detail::RequireValidOptions(type.name, type.options);
        detail::SnapshotEncoder::RequireValid(type.view);
        RequireBetween(static_cast<float>(type.capacity), 1, 10'000, "its capacity");
        RequireBetween(static_cast<float>(ToSeconds(type.tickPeriod)), 0, 10, "its tick's seconds");
        RequireBetween(static_cast<float>(type.fixedStepsPerTick), 1, 100, "its fixed steps in a tick");
        for (const std::string& map : type.maps) resources_.LoadMap(map);
        for (const std::string& clip : type.clips) resources_.LoadClip(clip);
        for (const std::string& table : type.tables) resources_.LoadTable(table);
    } catch (const Error& error) {
        throw Error(fmt::format("the room type '{}': {}", type.name, error.what()));
    }
    roomTypes_.emplace(std::string(type.name), std::move(type));
}

std::shared_ptr<const NavMesh> GameDefinition::BakeMap(std::string_view map, float unitsPerPixel,
                                                       const NavSettings& settings) {
    const std::shared_ptr<const TileMap> loaded = resources_.LoadMap(map);
    try {
        return navMeshes_->Get(detail::NavSourceOfMap(*loaded, *scenes_, unitsPerPixel, settings));
    } catch (const Error& error) {
        throw Error(fmt::format("cannot bake {}: {}", map, error.what()));
    }
}

std::shared_ptr<const NavMesh> GameDefinition::BakeLevel(std::string_view level, const LevelAxes& axes,
                                                         const NavSettings& settings) {
    std::vector<detail::LevelPart> parts =
        detail::ReadLevel(detail::ResourceAccess::RootOf(resources_), detail::ResourceName(level), axes);
    try {
        return navMeshes_->Get(detail::NavSourceOfLevel(std::move(parts), settings));
    } catch (const Error& error) {
        throw Error(fmt::format("cannot bake {}: {}", level, error.what()));
    }
}

const RoomType* GameDefinition::FindRoomType(std::string_view name) const {
    const auto found = roomTypes_.find(name);
    return found == roomTypes_.end() ? nullptr : &found->second;
}

std::vector<const RoomType*> GameDefinition::RoomTypes() const {
    std::vector<const RoomType*> types;
    types.reserve(roomTypes_.size());
    for (const auto& [name, type] : roomTypes_) types.push_back(&type);
    return types;
}

Schema GameDefinition::Describe() const {
    Schema schema = replication_.Describe();
    for (const auto& [name, type] : roomTypes_) {
        if (type.clientsMayJoin) schema.roomTypes.push_back(name);
    }
    return schema;
}

}  // namespace tickroom
