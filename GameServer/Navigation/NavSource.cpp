#include "GameServer/Navigation/NavSource.h"

#include <DetourNavMesh.h>
#include <fmt/format.h>
#include <sodium/crypto_generichash.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "ServerCore/Base/Error.h"

namespace tickroom::detail {
namespace {

// Raise it when the same source would give another mesh, so that no cached one is used.
constexpr std::uint32_t kBakerVersion = 1;

constexpr std::size_t kMaxDoorways = 4096;
constexpr float kMaxCellsFromOrigin = 500'000;
constexpr double kMaxBakedCells = 1 << 28;

class SourceHasher {
public:
    SourceHasher() { crypto_generichash_init(&state_, nullptr, 0, sizeof(NavDigest)); }

    // Only for types without padding.
    template <typename... Values>
    void Add(const Values&... values) {
        (crypto_generichash_update(&state_, reinterpret_cast<const unsigned char*>(&values), sizeof values), ...);
    }

    template <typename T>
    void AddAll(const std::vector<T>& values) {
        Add(std::uint64_t{values.size()});
        for (const T& value : values) Add(value);
    }

    void AddShape(const Shape& shape) {
        Add(shape.kind, shape.centre, shape.heading, shape.halfSize);
        if (!shape.outline) return;
        Add(shape.outline->IsClosed());
        AddAll(shape.outline->Points());
    }

    NavDigest Finish() {
        NavDigest digest{};
        crypto_generichash_final(&state_, digest.data(), digest.size());
        return digest;
    }

private:
    crypto_generichash_state state_{};
};

float WantedCellSize(const NavSettings& settings) {
    return settings.cellSize > 0 ? settings.cellSize : settings.agentRadius / 3;
}

}  // namespace

float NavSource::CellSize() const {
    constexpr int kBits = 5;
    int exponent = 0;
    const float fraction = std::frexp(WantedCellSize(settings), &exponent);
    return std::ldexp(std::ceil(std::ldexp(fraction, kBits)), exponent - kBits);
}

Vec2 NavSource::GridOrigin() const {
    const float cell = CellSize();
    return Vec2{std::floor(area.min.x / cell), std::floor(area.min.y / cell)} * cell;
}

void RequireBakeable(const NavSource& source) {
    const NavSettings& settings = source.settings;
    RequireBetween(settings.agentRadius, 1e-2F, 1e5F, "agentRadius");
    RequireBetween(WantedCellSize(settings), settings.agentRadius / 16, settings.agentRadius, "cellSize");
    RequireBetween(settings.agentHeight, 1e-2F, 1e6F, "agentHeight");
    if (source.level) RequireBetween(settings.maxClimb, 0, settings.agentHeight * 0.4F, "maxClimb");
    RequireBetween(settings.maxSlopeDegrees, 0, 60, "maxSlopeDegrees");
    RequireBetween(static_cast<float>(settings.nodesPerTick), 1, 1e7F, "nodesPerTick");
    RequireValid(source.area.min, "a corner of the ground");
    RequireValid(source.area.max, "a corner of the ground");
    for (const Spot& spot : settings.reachableFrom) RequireInRange(spot, "a spot of reachableFrom");
    for (const Shape& wall : source.walls) RequireValid(wall);
    for (const DoorwaySource& doorway : source.doorways) RequireValid(doorway.footprint);
    const float farthest = std::max({-source.area.min.x, -source.area.min.y, source.area.max.x, source.area.max.y});
    if (farthest > kMaxCellsFromOrigin * source.CellSize()) {
        throw Error(
            fmt::format("it reaches {:.0f} units from the origin, which is more than {} cells of {:.3g}; move it "
                        "nearer, or raise cellSize",
                        farthest, kMaxCellsFromOrigin, source.CellSize()));
    }
    if (source.doorways.size() > kMaxDoorways) throw Error(fmt::format("it has more than {} doors", kMaxDoorways));

    // A narrow strip still takes whole tiles.
    const Vec2 size = source.area.max - source.area.min;
    const Vec2 cells = size / source.CellSize() + Vec2{128, 128};
    if (double{cells.x} * cells.y > kMaxBakedCells) {
        throw Error(fmt::format(
            "it is {:.0f} by {:.0f} units, which is more than {} cells of {:.3g}; check the units, or raise cellSize",
            size.x, size.y, kMaxBakedCells, source.CellSize()));
    }
}

NavDigest DigestOf(const NavSource& source) {
    const NavSettings& settings = source.settings;
    SourceHasher hasher;
    hasher.Add(kBakerVersion, DT_NAVMESH_VERSION, settings.agentRadius, settings.agentHeight, settings.maxClimb,
               settings.maxSlopeDegrees, source.CellSize(), source.area, std::uint64_t{source.walls.size()},
               std::uint64_t{source.doorways.size()});
    for (const Shape& wall : source.walls) hasher.AddShape(wall);
    for (const DoorwaySource& doorway : source.doorways) {
        hasher.AddShape(doorway.footprint);
        hasher.Add(doorway.lowest, doorway.highest);
    }
    hasher.AddAll(settings.reachableFrom);
    if (source.level) hasher.AddAll(source.level->All());
    return hasher.Finish();
}

}  // namespace tickroom::detail
