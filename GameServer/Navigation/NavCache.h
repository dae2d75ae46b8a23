#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <tuple>
#include <utility>

#include "GameServer/Navigation/NavMesh.h"

namespace tickroom::detail {

// Bakes each source once. With a folder, a large mesh is also kept there for the next run, in a file that is named
// after the source's digest. One thread at a time.
//
//     u32 version, a digest of the rest, and for each tile: u32 size, its bytes
//
// The files are for this machine alone. One that is missing, damaged or cannot be written only costs a bake.
class NavCache {
public:
    // A mesh with fewer tiles is baked within a few hundredths of a second.
    static constexpr std::size_t kLeastTilesToKeep = 16;

    void KeepIn(std::filesystem::path folder) { folder_ = std::move(folder); }

    // Throws Error for a source that cannot be baked.
    std::shared_ptr<const NavMesh> Get(const NavSource& source);

    // How often Recast has run.
    std::size_t BakeCount() const { return bakeCount_; }

private:
    NavTiles GetTiles(const NavSource& source, const NavDigest& digest);

    std::filesystem::path folder_;
    // With the two settings that a mesh keeps and that baking does not use.
    std::map<std::tuple<NavDigest, std::size_t, std::uint32_t>, std::shared_ptr<const NavMesh>> meshes_;
    std::size_t bakeCount_ = 0;
};

}  // namespace tickroom::detail
