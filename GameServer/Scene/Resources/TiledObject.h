#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "GameServer/Scene/Resources/Json.h"
#include "GameServer/Scene/Resources/MapGeometry.h"

namespace tickroom::detail {

// An item of "objects", with the object of its template if it has one.
struct TiledObject {
    Json own;
    std::optional<Json> base{};

    // Whichever of the two gives the key its value.
    const Json& With(std::string_view key) const { return base && !own.Has(key) && base->Has(key) ? *base : own; }
    bool Has(std::string_view key) const { return With(key).Has(key); }
};

// How a tile object's picture is put at its position.
struct TilePicture {
    // The point that the position gives and that the picture turns about, from (0, 0) at its top left to (1, 1).
    Vec2 anchor;
    // Stands in for a size of zero.
    Vec2 naturalSize;
};

// Two optional keys, in pixels.
Vec2 ReadOffset(const Json& owner, std::string_view keyX, std::string_view keyY);

// Renames an item of "objects" after its id and name.
Json NameTiledObject(const Json& object, const std::string& layerPlace);

// The projection is that of an isometric grid, on which Tiled saves objects as if they were seen from above.
MapObject ReadTiledObject(const TiledObject& object, const std::optional<Affine>& projection,
                          const std::optional<TilePicture>& picture = std::nullopt);

}  // namespace tickroom::detail
