#include "GameServer/Scene/Resources/TiledObject.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "GameServer/Physics/Outline.h"
#include "GameServer/Scene/Resources/Limits.h"
#include "GameServer/Scene/Resources/TiledProperties.h"

namespace tickroom::detail {
namespace {

// Dragging a circle's handles leaves its width and height a rounding error apart.
constexpr float kRoundnessPixels = 0.01F;

float ReadFloat(const Json& owner, std::string_view key, double least) {
    return owner.Has(key) ? static_cast<float>(owner[key].Number(least, kMaxMapPixels)) : 0;
}

std::uint32_t ReadId(const Json& object) {
    if (!object.Has("id")) return 0;
    return static_cast<std::uint32_t>(object["id"].Integer(0, std::numeric_limits<std::uint32_t>::max()));
}

// An instance that has a shape of its own takes nothing of its template's shape.
const Json& ShapeSourceOf(const TiledObject& object) {
    constexpr std::array<std::string_view, 5> kShapeKeys{"point", "ellipse", "capsule", "polygon", "polyline"};
    const bool hasOwn = std::ranges::any_of(kShapeKeys, [&](std::string_view key) { return object.own.Has(key); });
    return hasOwn || !object.base ? object.own : *object.base;
}

std::vector<Vec2> ReadPoints(const Json& list) {
    std::vector<Vec2> points;
    for (const Json& point : list.Items()) points.push_back(ReadOffset(point, "x", "y"));
    if (points.size() > Outline::kMaxPoints) list.Fail(fmt::format("over the limit of {} points", Outline::kMaxPoints));
    return points;
}

// Gives the result its shape, measured from the object's position and not yet turned.
void ReadShape(const TiledObject& object, const TilePicture& picture, MapObject& result) {
    const Json& source = ShapeSourceOf(object);
    for (const std::string_view key : {"polygon", "polyline"}) {
        if (!source.Has(key)) continue;
        SetOutline(result, ReadPoints(source[key]), key == "polygon");
        return;
    }
    Vec2 size{ReadFloat(object.With("width"), "width", 0), ReadFloat(object.With("height"), "height", 0)};
    if (size.x == 0) size.x = picture.naturalSize.x;
    if (size.y == 0) size.y = picture.naturalSize.y;
    // Before Tiled had points, a click without a drag marked a spot.
    if (source.BoolOr("point", false) || size == Vec2{}) return;

    const bool isCapsule = source.BoolOr("capsule", false);
    const bool isRound = isCapsule || source.BoolOr("ellipse", false);
    if (size.x == 0 || size.y == 0) {
        SetOutline(result, {-size / 2, size / 2}, false);
    } else if (isRound && std::abs(size.x - size.y) > kRoundnessPixels) {
        SetOutline(result, isCapsule ? PointsOfCapsule(size) : PointsOfEllipse(size), true);
    } else {
        if (isRound) size.y = size.x;
        result.shape = isRound ? MapObject::Shape::Circle : MapObject::Shape::Rectangle;
        result.size = size;
    }
    result.centre = {size.x * (0.5F - picture.anchor.x), size.y * (0.5F - picture.anchor.y)};
}

}  // namespace

Vec2 ReadOffset(const Json& owner, std::string_view keyX, std::string_view keyY) {
    return {ReadFloat(owner, keyX, -kMaxMapPixels), ReadFloat(owner, keyY, -kMaxMapPixels)};
}

Json NameTiledObject(const Json& object, const std::string& layerPlace) {
    const std::string name = object.StringOr("name");
    return object.Named(
        fmt::format("{}: object {}{}", layerPlace, ReadId(object), name.empty() ? "" : " " + Quoted(name)));
}

MapObject ReadTiledObject(const TiledObject& object, const std::optional<Affine>& projection,
                          const std::optional<TilePicture>& picture) {
    MapObject result;
    result.id = ReadId(object.own);
    result.name = object.With("name").StringOr("name");
    result.className = ReadTiledClass(object.own);
    result.properties = ReadTiledProperties(object.own);
    if (object.base) {
        if (result.className.empty()) result.className = ReadTiledClass(*object.base);
        Inherit(result.properties, ReadTiledProperties(*object.base));
    }

    ReadShape(object, picture.value_or(TilePicture{}), result);
    // A picture stands upright on any grid.
    if (projection && !picture) Warp(result, {projection->x, projection->y, {}});
    const float degrees = ReadFloat(object.With("rotation"), "rotation", -kMaxMapPixels);
    Turn(result, degrees);
    result.rotationDegrees = degrees;
    const Vec2 position = ReadOffset(object.own, "x", "y");
    result.centre = (projection ? projection->Apply(position) : position) + result.centre;
    return result;
}

}  // namespace tickroom::detail
