#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "GameServer/Scene/Resources/TileMap.h"

// What decides whether something on a map is a wall, a zone or neither.

namespace tickroom::detail {

constexpr std::string_view kCollides = "collides";
constexpr std::string_view kTrigger = "trigger";
// A rule for markers sets it. Without it, a rectangle or a circle is a wall whatever its `collides` says: maps written
// for version 0.1.0 set that on whole layers for the sake of their tile objects.
constexpr std::string_view kMarker = "tickroom.marker";

enum class MapRole { None, Wall, Zone };

// Throws Error if one of the two properties is not a flag.
MapRole RoleOf(const MapObject& object);

// A bool, or the string "true" or "false", which is all that an old Tiled could save.
bool FlagOf(const Properties& properties, std::string_view name, bool fallback);

// Whether the list has the name, in any case.
bool IsListed(const std::vector<std::string>& list, std::string_view name);

// Sets the properties that the first rule for one of these names stands for, unless they are set.
void ApplyRules(const MapRules& rules, std::initializer_list<std::string_view> names, Properties& properties);

// For a name such as Collision, Walls or Obstacles.
bool SoundsSolid(std::string_view name);

}  // namespace tickroom::detail
