#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Only geometry is wanted, and every file is read through ResourceFolder.
#define TINYGLTF_IMPLEMENTATION
#define TINYGLTF_NO_EXTERNAL_IMAGE
#define TINYGLTF_NO_FS
#define TINYGLTF_NO_INCLUDE_JSON
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#include <tiny_gltf.h>

#include "GameServer/Scene/Resources/LevelFile.h"
#include "GameServer/Scene/Resources/Limits.h"
#include "GameServer/Scene/Resources/ResourceFolder.h"
#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Files.h"

namespace tickroom::detail {
namespace {

using FilePoint = LevelBuilder::FilePoint;

// Where the three axes and the origin of a node lie in its parent.
using NodeSpace = std::array<FilePoint, 4>;
constexpr NodeSpace kSameSpace{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};

// A direction has the weight 0, and a point 1.
FilePoint ToParent(const NodeSpace& space, const FilePoint& v, double weight) {
    FilePoint result{};
    for (std::size_t axis = 0; axis < result.size(); ++axis)
        result[axis] = space[0][axis] * v[0] + space[1][axis] * v[1] + space[2][axis] * v[2] + space[3][axis] * weight;
    return result;
}

NodeSpace LocalSpaceOf(const tinygltf::Node& node) {
    NodeSpace space = kSameSpace;
    if (node.matrix.size() == 16) {
        for (std::size_t column = 0; column < space.size(); ++column)
            space[column] = {node.matrix[4 * column], node.matrix[4 * column + 1], node.matrix[4 * column + 2]};
        return space;
    }
    if (node.rotation.size() == 4) {
        const auto [x, y, z, w] = std::array{node.rotation[0], node.rotation[1], node.rotation[2], node.rotation[3]};
        space[0] = {1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)};
        space[1] = {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)};
        space[2] = {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)};
    }
    for (std::size_t axis = 0; axis < 3 && node.scale.size() == 3; ++axis) {
        for (double& value : space[axis]) value *= node.scale[axis];
    }
    if (node.translation.size() == 3) space[3] = {node.translation[0], node.translation[1], node.translation[2]};
    return space;
}

struct GltfFolder {
    const std::filesystem::path& root;
    const std::string& referrer;
    std::size_t bytesRead = 0;

    std::string PathOf(const std::string& uri) const {
        return PathToUtf8(RealPathOfResource(root, ResourceNameBeside(referrer, uri)));
    }
};

// A template, since later releases of the library want one more function.
template <typename Callbacks>
Callbacks CallbacksFor(GltfFolder& folder) {
    Callbacks files{};
    files.user_data = &folder;
    files.FileExists = [](const std::string&, void*) { return true; };
    files.ExpandFilePath = [](const std::string& uri, void*) { return uri; };
    files.WriteWholeFile = [](std::string*, const std::string&, const std::vector<unsigned char>&, void*) {
        return false;
    };
    files.ReadWholeFile = [](std::vector<unsigned char>* out, std::string*, const std::string& uri, void* context) {
        GltfFolder& from = *static_cast<GltfFolder*>(context);
        const std::string bytes = ReadWholeFile(from.PathOf(uri), kMaxLevelBytes);
        from.bytesRead += bytes.size();
        if (from.bytesRead > kMaxLevelBytes)
            throw Error(fmt::format("{}: its buffers are over the limit of {} bytes", from.referrer, kMaxLevelBytes));
        out->assign(bytes.begin(), bytes.end());
        return true;
    };
    if constexpr (requires { files.GetFileSizeInBytes; }) {
        files.GetFileSizeInBytes = [](std::size_t* out, std::string*, const std::string& uri, void* context) {
            *out = std::filesystem::file_size(PathFromUtf8(static_cast<GltfFolder*>(context)->PathOf(uri)));
            return true;
        };
    }
    return files;
}

// The library would recurse into any depth of JSON, and could not say what is wrong with a compressed mesh.
void CheckDocument(const std::string& bytes, bool isBinary, const std::string& name) {
    constexpr std::size_t kJsonSizeAt = 12;
    constexpr std::size_t kJsonAt = 20;
    std::string_view text = bytes;
    if (isBinary) {
        std::uint32_t sizeBytes = 0;
        if (bytes.size() >= kJsonAt) std::memcpy(&sizeBytes, &bytes[kJsonSizeAt], sizeof sizeBytes);
        text = text.substr(std::min(kJsonAt, text.size()), sizeBytes);
    }
    const Json document = Json::Parse(text, name);
    for (const Json& extension : document.ItemsOrNone("extensionsRequired")) {
        const std::string required = extension.String();
        if (required.find("mesh") != std::string::npos)
            document.Fail(fmt::format("{} is not supported; export plain, uncompressed meshes", Quoted(required)));
    }
}

tinygltf::Model LoadModel(const std::filesystem::path& root, const std::string& name, const LevelBuilder& level) {
    const std::string path = PathToUtf8(RealPathOfResource(root, name));
    std::string bytes = ReadWholeFile(path, kMaxLevelBytes);
    const bool isBinary = bytes.starts_with("glTF");
    if (!isBinary) bytes = ReadTextFile(path, kMaxLevelBytes);
    CheckDocument(bytes, isBinary, name);

    GltfFolder folder{root, name};
    tinygltf::TinyGLTF loader;
    loader.SetFsCallbacks(CallbacksFor<tinygltf::FsCallbacks>(folder));
    loader.SetImageLoader([](tinygltf::Image*, int, std::string*, std::string*, int, int, const unsigned char*, int,
                             void*) { return true; },
                          nullptr);
    tinygltf::Model model;
    std::string error;
    std::string warning;
    const auto size = static_cast<unsigned int>(bytes.size());
    bool isLoaded = false;
    try {
        isLoaded = isBinary ? loader.LoadBinaryFromMemory(&model, &error, &warning,
                                                          reinterpret_cast<const unsigned char*>(bytes.data()), size)
                            : loader.LoadASCIIFromString(&model, &error, &warning, bytes.data(), size, "");
    } catch (...) {
        error = CurrentExceptionText();
    }
    if (!isLoaded) level.Fail(error.empty() ? "not valid glTF" : error.substr(0, error.find('\n')));
    return model;
}

// The library checks few of a file's indices and sizes, so each is checked here before it is used.
class GltfReader {
public:
    GltfReader(const tinygltf::Model& model, LevelBuilder& level)
        : model_(model), level_(level), isVisited_(model.nodes.size()) {}

    void Read() {
        if (model_.scenes.empty()) level_.Fail("it has no scene");
        for (const int node : At(model_.scenes, std::max(model_.defaultScene, 0), "scene").nodes)
            AddNode(node, kSameSpace, 0);
    }

private:
    // The elements of an accessor.
    struct Elements {
        const unsigned char* first;
        std::size_t count;
        std::size_t strideBytes;
        std::size_t sizeBytes;
    };

    template <typename T>
    const T& At(const std::vector<T>& list, int index, const char* what) const {
        if (index < 0 || std::cmp_greater_equal(index, list.size()))
            level_.Fail(fmt::format("it has no {} {}", what, index));
        return list[index];
    }

    void AddNode(int index, const NodeSpace& parent, std::size_t depth) {
        const tinygltf::Node& node = At(model_.nodes, index, "node");
        if (isVisited_[index]) level_.Fail(fmt::format("node {} has more than one parent", index));
        if (depth > kMaxJsonDepth)
            level_.Fail(fmt::format("its nodes are nested deeper than the limit of {}", kMaxJsonDepth));
        isVisited_[index] = true;
        NodeSpace space = LocalSpaceOf(node);
        for (std::size_t column = 0; column < space.size(); ++column)
            space[column] = ToParent(parent, space[column], column == 3 ? 1 : 0);
        if (node.extensions.contains("EXT_mesh_gpu_instancing"))
            level_.Fail(fmt::format("node {} has GPU instances; export them as nodes of their own", index));
        if (node.mesh >= 0) {
            level_.BeginPart(node.name);
            for (const tinygltf::Primitive& primitive : At(model_.meshes, node.mesh, "mesh").primitives)
                AddPrimitive(primitive, space);
        }
        for (const int child : node.children) AddNode(child, space, depth + 1);
    }

    // Points and lines block nothing.
    void AddPrimitive(const tinygltf::Primitive& primitive, const NodeSpace& space) {
        if (++primitiveCount_ > kMaxLevelTriangles)
            level_.Fail(
                fmt::format("over the limit of {} primitives; export the collision meshes alone", kMaxLevelTriangles));
        const auto attribute = primitive.attributes.find("POSITION");
        if (attribute == primitive.attributes.end() || primitive.mode < TINYGLTF_MODE_TRIANGLES) return;
        const Elements positions = ElementsOf(attribute->second, true);
        const Elements indices =
            primitive.indices < 0 ? Elements{.count = positions.count} : ElementsOf(primitive.indices, false);
        const auto corner = [&](std::size_t place) {
            // glTF is little-endian, as is every machine that the server runs on.
            std::size_t vertex = indices.first ? 0 : place;
            if (indices.first) std::memcpy(&vertex, indices.first + place * indices.strideBytes, indices.sizeBytes);
            if (vertex >= positions.count) level_.Fail("a triangle has a vertex that its mesh does not have");
            std::array<float, 3> point{};
            std::memcpy(point.data(), positions.first + vertex * positions.strideBytes, sizeof point);
            return ToParent(space, {point[0], point[1], point[2]}, 1);
        };
        const std::size_t step = primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1;
        for (std::size_t first = 0; first + 2 < indices.count; first += step) {
            level_.AddTriangle({corner(primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : first), corner(first + 1),
                                corner(first + 2)});
        }
    }

    Elements ElementsOf(int index, bool arePositions) const {
        const tinygltf::Accessor& accessor = At(model_.accessors, index, "accessor");
        const int kind = accessor.componentType;
        const bool isWhole = kind == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE ||
                             kind == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT ||
                             kind == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
        const bool fits = arePositions ? accessor.type == TINYGLTF_TYPE_VEC3 && kind == TINYGLTF_COMPONENT_TYPE_FLOAT
                                       : accessor.type == TINYGLTF_TYPE_SCALAR && isWhole;
        if (!fits || accessor.sparse.isSparse)
            level_.Fail(fmt::format("accessor {} must be a plain list of {}", index,
                                    arePositions ? "three floats" : "unsigned integers"));

        const tinygltf::BufferView& view = At(model_.bufferViews, accessor.bufferView, "buffer view");
        const std::vector<unsigned char>& bytes = At(model_.buffers, view.buffer, "buffer").data;
        const std::size_t sizeBytes = arePositions ? 3 * sizeof(float) : tinygltf::GetComponentSizeInBytes(kind);
        const std::size_t strideBytes = std::max(view.byteStride, sizeBytes);
        // The first test keeps the sum from overflowing.
        if (std::max({view.byteOffset, accessor.byteOffset, accessor.count, strideBytes}) > kMaxLevelBytes ||
            accessor.count == 0 ||
            view.byteOffset + accessor.byteOffset + (accessor.count - 1) * strideBytes + sizeBytes > bytes.size()) {
            level_.Fail(fmt::format("accessor {} does not fit in its buffer", index));
        }
        return {&bytes[view.byteOffset + accessor.byteOffset], accessor.count, strideBytes, sizeBytes};
    }

    const tinygltf::Model& model_;
    LevelBuilder& level_;
    std::vector<bool> isVisited_;
    std::size_t primitiveCount_ = 0;
};

}  // namespace

void ReadGltfLevel(const std::filesystem::path& root, const std::string& name, LevelBuilder& level) {
    GltfReader(LoadModel(root, name, level), level).Read();
}

}  // namespace tickroom::detail
