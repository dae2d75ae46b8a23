#include "GameServer/Navigation/NavCache.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sodium/crypto_generichash.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "GameServer/Navigation/Detail/TileBaker.h"
#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Files.h"

namespace tickroom::detail {
namespace {

constexpr std::uint32_t kCacheVersion = 1;
constexpr std::size_t kMaxCacheBytes = std::size_t{1} << 30;

std::string BytesOf(std::uint32_t number) {
    return {reinterpret_cast<const char*>(&number), sizeof number};
}

// Detour trusts a tile's contents, so nothing is read from a file whose header does not match the rest.
std::string HeaderOf(std::string_view tiles) {
    NavDigest digest{};
    crypto_generichash(digest.data(), digest.size(), reinterpret_cast<const unsigned char*>(tiles.data()), tiles.size(),
                       nullptr, 0);
    return BytesOf(kCacheVersion).append(digest.begin(), digest.end());
}

NavTiles ReadCachedTiles(const std::filesystem::path& path) {
    const std::string file = ReadWholeFile(PathToUtf8(path), kMaxCacheBytes);
    std::string_view rest = file;
    rest.remove_prefix(std::min(sizeof kCacheVersion + sizeof(NavDigest), rest.size()));
    if (!file.starts_with(HeaderOf(rest))) return {};
    NavTiles tiles;
    for (std::uint32_t sizeBytes = 0; rest.size() >= sizeof sizeBytes;) {
        std::memcpy(&sizeBytes, rest.data(), sizeof sizeBytes);
        const std::string_view tile = rest.substr(sizeof sizeBytes, sizeBytes);
        tiles.emplace_back(tile.begin(), tile.end());
        rest.remove_prefix(sizeof sizeBytes + tile.size());
    }
    return tiles;
}

void WriteCachedTiles(const std::filesystem::path& path, const NavTiles& tiles) {
    std::string bytes;
    for (const std::vector<unsigned char>& tile : tiles)
        bytes.append(BytesOf(static_cast<std::uint32_t>(tile.size()))).append(tile.begin(), tile.end());
    CreateFolder(path.parent_path());
    WriteWholeFile(PathToUtf8(path), HeaderOf(bytes) + bytes);
}

// Whether the function has returned.
template <typename Function>
bool TryWithCacheFile(const Function& function) {
    try {
        function();
        return true;
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

std::shared_ptr<const NavMesh> NavCache::Get(const NavSource& source) {
    RequireBakeable(source);
    const NavDigest digest = DigestOf(source);
    std::shared_ptr<const NavMesh>& mesh = meshes_[{digest, source.settings.nodesPerTick, source.settings.blockedBy}];
    if (!mesh) mesh = std::make_shared<NavMesh>(source, GetTiles(source, digest));
    return mesh;
}

NavTiles NavCache::GetTiles(const NavSource& source, const NavDigest& digest) {
    const std::filesystem::path path = folder_ / fmt::format("{:02x}.nav", fmt::join(digest, ""));
    NavTiles tiles;
    if (!folder_.empty() && TryWithCacheFile([&] { tiles = ReadCachedTiles(path); }) && !tiles.empty()) return tiles;
    ++bakeCount_;
    tiles = BakeTiles(source);
    if (!folder_.empty() && tiles.size() >= kLeastTilesToKeep) TryWithCacheFile([&] { WriteCachedTiles(path, tiles); });
    return tiles;
}

}  // namespace tickroom::detail
