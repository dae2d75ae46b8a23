#pragma once

#include <cstddef>
#include <string>

#include "GameServer/Scene/Resources/Json.h"

// What maps, layers, tiles and objects have in common in Tiled's format.

namespace tickroom::detail {

Properties ReadTiledProperties(const Json& owner);
// Adds those of a list, or of the object of names and values that Tiled saved before version 1.2.
void AddTiledProperties(Properties& properties, const Json& list);
std::string ReadTiledClass(const Json& owner);

// About how much memory a copy takes.
std::size_t BytesOf(const Properties& properties);

// Gives `heir` those values that it has none of its own for.
void Inherit(Properties& heir, const Properties& from);

}  // namespace tickroom::detail
