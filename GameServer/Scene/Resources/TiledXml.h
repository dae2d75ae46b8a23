#pragma once

#include <filesystem>
#include <string>

#include "GameServer/Scene/Resources/Json.h"

namespace tickroom::detail {

// A map, a tileset or a template, in either of Tiled's formats. XML is turned into what Tiled would have saved as JSON,
// so that one reader serves both. Throws Error.
Json ReadTiledFile(const std::filesystem::path& root, const std::string& name);

}  // namespace tickroom::detail
