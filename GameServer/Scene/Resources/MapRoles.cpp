#include "GameServer/Scene/Resources/MapRoles.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "ServerCore/Base/Unicode.h"

namespace tickroom::detail {
namespace {

// Folding takes time, and nobody names a layer with more than this.
constexpr std::size_t kLongestFoldedName = 256;

std::string FoldedIfShort(std::string_view name) {
    return name.size() > kLongestFoldedName ? std::string(name) : FoldName(name);
}

}  // namespace

MapRole RoleOf(const MapObject& object) {
    if (object.shape == MapObject::Shape::Point || object.isTile) return MapRole::None;
    if (FlagOf(object.properties, kTrigger, false)) return MapRole::Zone;
    if (object.points.empty() && !object.properties.Has(kMarker)) return MapRole::Wall;
    return FlagOf(object.properties, kCollides, true) ? MapRole::Wall : MapRole::None;
}

bool FlagOf(const Properties& properties, std::string_view name, bool fallback) {
    const auto found = properties.All().find(name);
    const auto* text = found == properties.All().end() ? nullptr : std::get_if<std::string>(&found->second);
    if (text && (*text == "true" || *text == "false")) return *text == "true";
    return properties.Get(name, fallback);
}

bool IsListed(const std::vector<std::string>& list, std::string_view name) {
    if (list.empty() || name.empty()) return false;
    const std::string folded = FoldedIfShort(name);
    return std::ranges::any_of(list, [&](const std::string& entry) { return FoldedIfShort(entry) == folded; });
}

void ApplyRules(const MapRules& rules, std::initializer_list<std::string_view> names, Properties& properties) {
    for (const std::string_view name : names) {
        const bool isWall = IsListed(rules.walls, name);
        const bool isZone = !isWall && IsListed(rules.zones, name);
        if (!isWall && !isZone && !IsListed(rules.markers, name)) continue;
        if (!isWall && !isZone) properties.Set(std::string(kMarker), true);
        if (!properties.Has(kCollides)) properties.Set(std::string(kCollides), isWall || isZone);
        if (!properties.Has(kTrigger)) properties.Set(std::string(kTrigger), isZone);
        return;
    }
}

bool SoundsSolid(std::string_view name) {
    constexpr std::array<std::string_view, 8> kStems{"collis",   "collid", "colis",   "wall",
                                                     "obstacle", "solid",  "barrier", "block"};
    const std::string folded = FoldedIfShort(name);
    return std::ranges::any_of(kStems,
                               [&](std::string_view stem) { return folded.find(FoldName(stem)) != std::string::npos; });
}

}  // namespace tickroom::detail
