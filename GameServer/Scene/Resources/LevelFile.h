#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Physics/TriangleSet.h"
#include "GameServer/Scene/Resources/LevelAxes.h"

namespace tickroom::detail {

// An object of an OBJ file, or a node of a glTF file, in the server's coordinates.
struct LevelPart {
    std::string name;
    std::vector<Triangle> triangles;
};

// Whether the name ends in .obj, .gltf or .glb.
bool IsLevelName(std::string_view name);

// Takes a name from ResourceName. Throws Error, also for a file without a triangle.
std::vector<LevelPart> ReadLevel(const std::filesystem::path& root, const std::string& name, const LevelAxes& axes);

// Collects what the reader of one format finds. Each function throws Error.
class LevelBuilder {
public:
    using FilePoint = std::array<double, 3>;

    LevelBuilder(std::string fileName, LevelAxes::Engine engine, double unitsPerFileUnit)
        : fileName_(std::move(fileName)), engine_(engine), scale_(unitsPerFileUnit) {}

    void BeginPart(std::string name);
    void AddTriangle(const std::array<FilePoint, 3>& corners);
    std::vector<LevelPart> Finish();
    [[noreturn]] void Fail(std::string_view problem) const;

private:
    Spot ToSpot(const FilePoint& point) const;

    const std::string fileName_;
    const LevelAxes::Engine engine_;
    const double scale_;
    std::vector<LevelPart> parts_;
    std::size_t triangleCount_ = 0;
};

void ReadObjLevel(const std::filesystem::path& root, const std::string& name, LevelBuilder& level);
void ReadGltfLevel(const std::filesystem::path& root, const std::string& name, LevelBuilder& level);

}  // namespace tickroom::detail
