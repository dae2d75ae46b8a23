#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "GameServer/Scene/Resources/AnimationClip.h"
#include "GameServer/Scene/Resources/ResourceManager.h"
#include "GameServer/Scene/Resources/Table.h"
#include "GameServer/Scene/Resources/TileMap.h"

namespace tickroom::detail {

// For the engine's code that reads files as a game's manager would.
struct ResourceAccess {
    static const std::filesystem::path& RootOf(const ResourceManager& resources) { return resources.root_; }
    // These two are for while no other thread uses the manager.
    static const MapRules& MapRulesOf(const ResourceManager& resources) { return resources.mapRules_; }
    static const auto& LoadedMapsOf(const ResourceManager& resources) { return resources.maps_; }
};

// Each takes a name from ResourceName, and throws Error.
TileMap ReadTiledMap(const std::filesystem::path& root, const std::string& name, const MapRules& rules);
AnimationClip ReadClipFile(const std::filesystem::path& root, const std::string& name);
Table ParseTable(std::string_view text, const std::string& name);

}  // namespace tickroom::detail
