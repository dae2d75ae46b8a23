#include "GameServer/Scene/Resources/LevelFile.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Physics/Shape.h"
#include "GameServer/Scene/Resources/Json.h"
#include "GameServer/Scene/Resources/Limits.h"
#include "GameServer/Scene/Resources/MapRoles.h"
#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Text.h"

namespace tickroom::detail {
namespace {

bool HasExtension(std::string_view name, const std::vector<std::string>& extensions) {
    const std::size_t dot = name.rfind('.');
    return dot != std::string_view::npos && IsListed(extensions, name.substr(dot + 1));
}

}  // namespace

bool IsLevelName(std::string_view name) {
    return HasExtension(name, {"obj", "gltf", "glb"});
}

std::vector<LevelPart> ReadLevel(const std::filesystem::path& root, const std::string& name, const LevelAxes& axes) {
    RequireBetween(axes.unitsPerMetre, 1e-3F, 1e6F, "the units for each metre");
    const bool isObj = HasExtension(name, {"obj"});
    const bool isInCentimetres = isObj && axes.engine == LevelAxes::Engine::Unreal;
    LevelBuilder level(name, axes.engine, double{axes.unitsPerMetre} / (isInCentimetres ? 100 : 1));
    if (!IsLevelName(name)) level.Fail("a level is an .obj, a .gltf or a .glb file");
    if (isObj) {
        ReadObjLevel(root, name, level);
    } else {
        ReadGltfLevel(root, name, level);
    }
    return level.Finish();
}

void LevelBuilder::BeginPart(std::string name) {
    parts_.push_back({.name = std::move(name)});
}

void LevelBuilder::AddTriangle(const std::array<FilePoint, 3>& corners) {
    if (++triangleCount_ > kMaxLevelTriangles)
        Fail(fmt::format("over the limit of {} triangles; export the collision meshes alone", kMaxLevelTriangles));
    parts_.back().triangles.push_back({ToSpot(corners[0]), ToSpot(corners[1]), ToSpot(corners[2])});
}

// Both formats are right-handed, so the exporters of Unreal and Unity mirror one axis. Unreal's swap Y and Z, and
// Unity's negate X.
Spot LevelBuilder::ToSpot(const FilePoint& point) const {
    std::array<float, 3> scaled{};
    for (std::size_t axis = 0; axis < scaled.size(); ++axis) {
        const double value = point[axis] * scale_;
        if (!(std::abs(value) <= kMaxCoordinate)) {
            Fail(fmt::format("{} has a coordinate of {}, and the limit is {}; check the units",
                             Quoted(parts_.back().name), value, kMaxCoordinate));
        }
        scaled[axis] = static_cast<float>(value);
    }
    if (engine_ == LevelAxes::Engine::ZUp) return {{scaled[0], scaled[1]}, scaled[2]};
    return {{engine_ == LevelAxes::Engine::Unity ? -scaled[0] : scaled[0], scaled[2]}, scaled[1]};
}

std::vector<LevelPart> LevelBuilder::Finish() {
    if (triangleCount_ == 0) Fail("it has no triangles");
    std::erase_if(parts_, [](const LevelPart& part) { return part.triangles.empty(); });
    return std::move(parts_);
}

void LevelBuilder::Fail(std::string_view problem) const {
    throw Error(EscapeControls(fmt::format("{}: {}", fileName_, problem)));
}

}  // namespace tickroom::detail
