#define TINYOBJLOADER_IMPLEMENTATION
#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "GameServer/Scene/Resources/LevelFile.h"
#include "GameServer/Scene/Resources/Limits.h"
#include "GameServer/Scene/Resources/ResourceFolder.h"
#include "ServerCore/Base/Files.h"

namespace tickroom::detail {
namespace {

// The library reads a number as far as it can, so "1,5" from a program with decimal commas would pass as 1.
void RequirePlainNumbers(std::string_view text, const LevelBuilder& level) {
    std::size_t lineNumber = 1;
    for (std::size_t start = 0; start < text.size(); ++lineNumber) {
        const std::string_view line = text.substr(start, text.find('\n', start) - start);
        start += line.size() + 1;
        const std::string_view numbers = line.starts_with("v ") ? line.substr(2, line.find('#') - 2) : "";
        if (numbers.find_first_not_of("0123456789+-.eE \t\r") != std::string_view::npos)
            level.Fail(fmt::format("line {}: a vertex must be numbers with decimal points", lineNumber));
    }
}

}  // namespace

void ReadObjLevel(const std::filesystem::path& root, const std::string& name, LevelBuilder& level) {
    const std::string text = ReadTextFile(PathToUtf8(RealPathOfResource(root, name)), kMaxLevelBytes);
    RequirePlainNumbers(text, level);
    tinyobj::ObjReader reader;
    tinyobj::ObjReaderConfig config;
    config.vertex_color = false;
    if (!reader.ParseFromString(text, "", config)) level.Fail(reader.Error().substr(0, reader.Error().find('\n')));
    // The library only warns of this, and leaves some such faces out.
    if (reader.Warning().find("Vertex indices out of bounds") != std::string::npos ||
        reader.Warning().find("invalid vertex index") != std::string::npos) {
        level.Fail("a face has a vertex that the file does not have");
    }

    const std::vector<tinyobj::real_t>& coordinates = reader.GetAttrib().vertices;
    const auto pointOf = [&](const tinyobj::index_t& corner) -> LevelBuilder::FilePoint {
        const auto vertex = static_cast<std::size_t>(corner.vertex_index);
        if (vertex >= coordinates.size() / 3) level.Fail("a face has a vertex that the file does not have");
        return {coordinates[3 * vertex], coordinates[3 * vertex + 1], coordinates[3 * vertex + 2]};
    };
    for (const tinyobj::shape_t& shape : reader.GetShapes()) {
        level.BeginPart(shape.name);
        const std::vector<tinyobj::index_t>& corners = shape.mesh.indices;
        for (std::size_t first = 0; first + 2 < corners.size(); first += 3)
            level.AddTriangle({pointOf(corners[first]), pointOf(corners[first + 1]), pointOf(corners[first + 2])});
    }
}

}  // namespace tickroom::detail
