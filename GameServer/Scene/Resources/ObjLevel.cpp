#define TINYOBJLOADER_IMPLEMENTATION
#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "GameServer/Scene/Resources/LevelFile.h"
#include "GameServer/Scene/Resources/Limits.h"
#include "GameServer/Scene/Resources/ResourceFolder.h"
#include "ServerCore/Base/Files.h"

namespace tickroom::detail {
namespace {

using FilePoint = LevelBuilder::FilePoint;

// The library counts a face's corners in one byte.
constexpr std::size_t kMaxCorners = 255;

std::size_t CountWords(std::string_view line) {
    std::size_t count = 0;
    for (std::size_t at = 0; (at = line.find_first_not_of(" \t\r", at)) != std::string_view::npos; ++count)
        at = line.find_first_of(" \t\r", at);
    return count;
}

// The library reads a number as far as it can, so "1,5" from a program with decimal commas would pass as 1.
void RequirePlainLines(std::string_view text, const LevelBuilder& level) {
    std::size_t lineNumber = 1;
    for (std::size_t start = 0; start < text.size(); ++lineNumber) {
        std::string_view line = text.substr(start, text.find_first_of("\r\n", start) - start);
        start += line.size() + (text.substr(start + line.size()).starts_with("\r\n") ? 2 : 1);
        line = line.substr(0, line.find('#'));
        line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
        if (line.starts_with('f') && CountWords(line) > kMaxCorners + 1)
            level.Fail(
                fmt::format("line {}: a face has more than {} corners; export triangles", lineNumber, kMaxCorners));
        const std::string_view numbers = line.starts_with("v ") ? line.substr(2) : "";
        if (numbers.find_first_not_of("0123456789+-.eE \t\r") != std::string_view::npos)
            level.Fail(fmt::format("line {}: a vertex must be numbers with decimal points", lineNumber));
    }
}

// Twice the area of the triangle, as a vector along its normal.
FilePoint AreaOf(const FilePoint& first, const FilePoint& second, const FilePoint& third) {
    FilePoint area{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::size_t u = (axis + 1) % 3;
        const std::size_t v = (axis + 2) % 3;
        area[axis] = (second[u] - first[u]) * (third[v] - first[v]) - (second[v] - first[v]) * (third[u] - first[u]);
    }
    return area;
}

// By cutting off ears. The library would split a concave quad along its shorter diagonal, which may lie outside.
void AddFace(std::vector<FilePoint>& corners, LevelBuilder& level) {
    FilePoint normal{};
    for (std::size_t index = 2; index < corners.size(); ++index)
        std::ranges::transform(normal, AreaOf(corners[0], corners[index - 1], corners[index]), normal.begin(),
                               std::plus());
    const auto turnOf = [&](const FilePoint& first, const FilePoint& second, const FilePoint& third) {
        return std::inner_product(normal.begin(), normal.end(), AreaOf(first, second, third).begin(), 0.0);
    };
    // A face that crosses itself may have no ear, and is cut anyway once every corner has been tried.
    for (std::size_t tip = 1, tried = 0; corners.size() >= 3; tip = (tip + 1) % corners.size()) {
        const FilePoint before = corners[(tip + corners.size() - 1) % corners.size()];
        const FilePoint after = corners[(tip + 1) % corners.size()];
        const auto isInside = [&](const FilePoint& point) {
            return point != before && point != corners[tip] && point != after &&
                   turnOf(before, corners[tip], point) >= 0 && turnOf(corners[tip], after, point) >= 0 &&
                   turnOf(after, before, point) >= 0;
        };
        const bool hasGivenUp = tried >= corners.size();
        if (!hasGivenUp && (turnOf(before, corners[tip], after) < 0 || std::ranges::any_of(corners, isInside))) {
            ++tried;
            continue;
        }
        if (!hasGivenUp) tried = 0;
        level.AddTriangle({before, corners[tip], after});
        corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(tip));
    }
}

}  // namespace

void ReadObjLevel(const std::filesystem::path& root, const std::string& name, LevelBuilder& level) {
    const std::string text = ReadTextFile(PathToUtf8(RealPathOfResource(root, name)), kMaxLevelBytes);
    RequirePlainLines(text, level);
    tinyobj::ObjReader reader;
    tinyobj::ObjReaderConfig config;
    config.vertex_color = false;
    config.triangulate = false;
    if (!reader.ParseFromString(text, "", config)) level.Fail(reader.Error().substr(0, reader.Error().find('\n')));
    // The library only warns of this, and leaves some such faces out.
    if (reader.Warning().find("Vertex indices out of bounds") != std::string::npos ||
        reader.Warning().find("invalid vertex index") != std::string::npos) {
        level.Fail("a face has a vertex that the file does not have");
    }

    const std::vector<tinyobj::real_t>& coordinates = reader.GetAttrib().vertices;
    const auto pointOf = [&](const tinyobj::index_t& corner) -> FilePoint {
        const auto vertex = static_cast<std::size_t>(corner.vertex_index);
        if (vertex >= coordinates.size() / 3) level.Fail("a face has a vertex that the file does not have");
        return {coordinates[3 * vertex], coordinates[3 * vertex + 1], coordinates[3 * vertex + 2]};
    };
    std::vector<FilePoint> corners;
    for (const tinyobj::shape_t& shape : reader.GetShapes()) {
        level.BeginPart(shape.name);
        std::size_t next = 0;
        for (const std::size_t count : shape.mesh.num_face_vertices) {
            corners.clear();
            while (corners.size() < count) corners.push_back(pointOf(shape.mesh.indices.at(next++)));
            AddFace(corners, level);
        }
    }
}

}  // namespace tickroom::detail
