#pragma once

#include <span>
#include <string>

#include "GameServer/Physics/Ground.h"
#include "GameServer/Scene/Resources/MapRoles.h"

namespace tickroom::detail {

// An SVG of a map or a level, seen from above with y down.
class MapPicture {
public:
    explicit MapPicture(const Bounds& area);

    // Walls are dark, zones are blue, and all else is outlined in orange.
    void AddObject(const MapObject& object, MapRole role);
    // Floors go from green to yellow as they rise, and ledges are dark.
    void AddGround(const Ground& ground);

    std::string ToSvg() const;

private:
    static std::string PointsAttribute(std::span<const Vec2> points);

    const Bounds area_;
    // One pixel of the picture, in the map's units.
    const float pixel_;
    std::string body_;
};

}  // namespace tickroom::detail
