#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "GameServer/Scene/Resources/LevelFile.h"
#include "tests/GameServer/Resources/ResourceFixture.h"

namespace tickroom::test {
namespace {

using Engine = LevelAxes::Engine;

class LevelFiles : public ResourceFixture {
protected:
    // The last part's name, and the corners of its first triangle in whole units.
    std::string Read(const std::string& name, const LevelAxes& axes = {}) {
        const detail::LevelPart part = detail::ReadLevel(folder_.Path(), name, axes).back();
        std::string text = part.name;
        for (const Spot& corner : part.triangles.at(0))
            text += fmt::format(" {},{},{}", std::lround(corner.position.x), std::lround(corner.position.y),
                                std::lround(corner.height));
        return text;
    }
    std::string Refusal(const std::string& name, const std::string& text) {
        Write(name, text);
        return ErrorOf([&] { Read(name); });
    }
    std::string GltfWith(const std::string& from, const std::string& to) const {
        return std::string(gltf_).replace(gltf_.find(from), from.size(), to);
    }

    const std::string gltf_ = ReadTextFile(folder_.File("floor.gltf"), 4096);
};

TEST_F(LevelFiles, EachEngineHasItsOwnAxesAndUnits) {
    Write("a.OBJ",
          "\xEF\xBB\xBFmtllib none.mtl\r\no Floor\r\nv 1 2 3\r\nv 0 0 0\r\nv 1 0 0 # a corner\r\nf -3/1/1 2//1 3\r\n");
    EXPECT_EQ(Read("a.OBJ", {Engine::Godot}), "Floor 100,300,200 0,0,0 100,0,0");
    EXPECT_EQ(Read("a.OBJ", {Engine::Unity, 1}), "Floor -1,3,2 0,0,0 -1,0,0");
    EXPECT_EQ(Read("a.OBJ", {Engine::Unreal}), "Floor 1,3,2 0,0,0 1,0,0");
    EXPECT_EQ(Read("a.OBJ", {Engine::ZUp, 10}), "Floor 10,20,30 0,0,0 10,0,0");
}

TEST_F(LevelFiles, GltfNodesAreWhereTheirParentsPutThemInAllThreeForms) {
    const std::string expected = "Floor 1000,-100,300 1800,-500,300 1000,-500,300";
    EXPECT_EQ(Read("floor.gltf", {Engine::Unreal}), expected);

    const std::array<float, 12> corners{0, 0, 0, 1, 0, 0, 1, 0, 2, 0, 0, 2};
    const std::array<std::uint16_t, 6> indices{0, 2, 1, 0, 3, 2};
    const auto bytesOf = [](const auto& value) {
        return std::string(reinterpret_cast<const char*>(&value), sizeof value);
    };
    const std::string buffer = bytesOf(corners) + bytesOf(indices);
    const std::string head = gltf_.substr(0, gltf_.find(R"(, "uri": "data:)"));
    Write("the floor.bin", buffer);
    Write("apart.gltf", head + R"(, "uri": "the%20floor.bin"}]})");
    EXPECT_EQ(Read("apart.gltf"), expected);

    std::string json = head + "}]}";
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto word = [&](std::size_t value) { return bytesOf(static_cast<std::uint32_t>(value)); };
    Write("one.glb", "glTF" + word(2) + word(28 + json.size() + buffer.size()) + word(json.size()) + "JSON" + json +
                         word(buffer.size()) + std::string("BIN\0", 4) + buffer);
    EXPECT_EQ(Read("one.glb"), expected);
}

TEST_F(LevelFiles, AConcaveFaceCoversItsOwnAreaAndNoMore) {
    for (const char* face : {"f 1 2 3 4", "f 2 3 4 1", "f 4 3 2 1", "f 3 2 1 4"}) {
        Write("dart.obj", std::string("v 0 0 0\nv 4 0 20\nv 8 0 0\nv 4 0 30\n") + face);
        const std::vector<detail::LevelPart> parts = detail::ReadLevel(folder_.Path(), "dart.obj", {Engine::Unreal});
        float area = 0;
        for (const auto& [a, b, c] : parts.at(0).triangles)
            area += std::abs(Dot(Perpendicular(b.position - a.position), c.position - a.position)) / 2;
        EXPECT_EQ(area, 40) << face;
    }
}

TEST_F(LevelFiles, ABadFileNamesItsCause) {
    using testing::HasSubstr;
    EXPECT_THAT(Refusal("a.fbx", ""), HasSubstr("a.fbx: a level is an .obj"));
    EXPECT_THAT(Refusal("a.obj", "v 0 0 0\n"), HasSubstr("no triangles"));
    EXPECT_THAT(Refusal("a.obj", "v 0 0 0\nv 1,5 0 0\n"), HasSubstr("line 2: a vertex must be numbers"));
    EXPECT_THAT(Refusal("a.obj", "v 0 0 0\nf 1 2 3\n"), HasSubstr("a vertex that the file does not have"));
    EXPECT_THAT(Refusal("a.obj", "v 1e9 0 0\nf 1 1 1\n"), HasSubstr("check the units"));
    EXPECT_THAT(Refusal("a.obj", fmt::format("v 0 0 0\r f {}", fmt::join(std::vector(256, 1), " "))),
                HasSubstr("line 2: a face has more than 255"));
    EXPECT_THAT(Refusal("a.glb", "glTF"), HasSubstr("a.glb: the file is empty"));
    EXPECT_THAT(Refusal("a.gltf", GltfWith(R"("count": 4)", R"("count": 40)")), HasSubstr("accessor 0 does not fit"));
    EXPECT_THAT(Refusal("a.gltf", GltfWith(R"("count": 4)", R"("count": 3)")),
                HasSubstr("a vertex that its mesh does not have"));
    EXPECT_THAT(Refusal("a.gltf", GltfWith(R"("children": [1])", R"("children": [0])")),
                HasSubstr("more than one parent"));
    EXPECT_THAT(Refusal("a.gltf", GltfWith(R"("mesh": 0)", R"("mesh": 5)")), HasSubstr("no mesh 5"));
    EXPECT_THAT(Refusal("a.gltf", GltfWith("data:application", "../outside")),
                HasSubstr("outside the resource folder"));
    EXPECT_THAT(
        Refusal("a.gltf", GltfWith(R"("scenes")", R"("extensionsRequired": ["KHR_draco_mesh_compression"], "scenes")")),
        HasSubstr("export plain, uncompressed meshes"));
}

}  // namespace
}  // namespace tickroom::test
