#include "GameServer/Scene/Resources/TiledTileLayer.h"

#include <fmt/format.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "GameServer/Scene/Resources/Limits.h"
#include "GameServer/Scene/Resources/MapRoles.h"
#include "GameServer/Scene/Resources/TiledProperties.h"

namespace tickroom::detail {
namespace {

class TileLayerReader {
public:
    TileLayerReader(const Json& source, const MapLayer& layer, const TiledGrid& grid, const Tilesets& tilesets,
                    MapBuilder& builder)
        : source_(source), layer_(layer), grid_(grid), tilesets_(tilesets), builder_(builder) {}

    void Read() {
        if (source_.Has("chunks")) {
            if (source_.Has("data")) source_.Fail("there are both 'data' and 'chunks'; save the map with Tiled again");
            for (const Json& chunk : source_["chunks"].Items()) {
                const std::int32_t left = ReadInteger(chunk["x"], -kMaxMapPixels);
                ReadChunk(chunk, left, ReadInteger(chunk["y"], -kMaxMapPixels));
            }
        } else {
            ReadChunk(source_, 0, 0);
        }
        for (const CellBlock& block : MergeCells(std::move(wholeCells_))) {
            MapObject collider = kinds_[block.kind];
            grid_.ShapeAsBlock(collider, block);
            builder_.AddTileCollider(std::move(collider), layer_);
        }
    }

private:
    // What one gid comes to in this layer: shapes that are measured from the cell's top left, or a whole cell that
    // merges with its neighbours of the same kind.
    struct Stamp {
        std::vector<MapObject> shapes;
        std::optional<std::uint32_t> wholeKind;
    };
    using Identity = std::tuple<std::string, std::string, std::map<std::string, Properties::Value, std::less<>>>;

    static std::int32_t ReadInteger(const Json& value, std::int32_t least) {
        return static_cast<std::int32_t>(value.Integer(least, kMaxMapPixels));
    }

    void ReadChunk(const Json& chunk, std::int32_t left, std::int32_t top) {
        const CellBlock area{left, top, ReadInteger(chunk["width"], 0), ReadInteger(chunk["height"], 0)};
        const std::int64_t count = std::int64_t{area.columns} * area.rows;
        builder_.ChargeCells(count, source_);
        builder_.Cover(grid_.BoundsOf(area));

        const std::vector<std::uint32_t> cells = ReadCells(source_, chunk["data"], count);
        for (std::int32_t index = 0; index < count; ++index) {
            const Gid gid{cells[index]};
            if (gid.Id() == 0) continue;
            const std::int32_t column = left + index % area.columns;
            const std::int32_t row = top + index / area.columns;
            const auto [entry, isNew] = stamps_.try_emplace(gid.bits);
            Stamp& stamp = entry->second;
            if (isNew)
                stamp =
                    MakeStamp(source_.Named(fmt::format("{}: column {}, row {}", source_.Place(), column, row)), gid);
            if (stamp.wholeKind) wholeCells_.push_back({.column = column, .row = row, .kind = *stamp.wholeKind});
            for (MapObject shape : stamp.shapes) {
                shape.centre += grid_.TopLeftOf(column, row);
                builder_.AddTileCollider(std::move(shape), layer_);
            }
        }
    }

    Stamp MakeStamp(const Json& cell, Gid gid) {
        const Tile& tile = tilesets_.Get(gid, cell);
        if (!FlagOf(layer_.properties, kCollides, true) || !FlagOf(tile.properties, kCollides, true)) return {};
        if (!tile.problem.empty()) cell.Fail(tile.problem);
        if (tile.shapes.empty() && !layer_.properties.Has(kCollides) && !tile.properties.Has(kCollides)) return {};

        const Vec2 cellSize = grid_.CellSize();
        std::vector<MapObject> shapes =
            tile.shapes.empty()
                ? std::vector{grid_.MergesCells() ? MakeRectangle(cellSize / 2, cellSize) : grid_.CellShape()}
                : ShapesInCell(cell, tile, gid);
        for (MapObject& shape : shapes)
            builder_.Adopt(shape, tile.className, tile.properties, layer_.properties.Owner());

        const MapObject& first = shapes.front();
        const bool fillsSquareCell = grid_.GetOrientation() == TiledGrid::Orientation::Orthogonal &&
                                     shapes.size() == 1 && first.shape == MapObject::Shape::Rectangle &&
                                     first.rotationDegrees == 0 && first.size == cellSize &&
                                     first.centre == cellSize / 2;
        if (!fillsSquareCell && !(tile.shapes.empty() && grid_.MergesCells())) return {.shapes = std::move(shapes)};
        return {.wholeKind = KindOf(std::move(shapes.front()))};
    }

    // A tile of another size than the grid's stands on its cell's bottom left corner.
    std::vector<MapObject> ShapesInCell(const Json& cell, const Tile& tile, Gid gid) const {
        if (tile.scalesToGrid && (tile.size.x == 0 || tile.size.y == 0))
            cell.Fail("its tile has no size; repair the tileset's image");
        const bool isOnHexagons = grid_.GetOrientation() == TiledGrid::Orientation::Hexagonal;
        Vec2 box = tile.scalesToGrid ? grid_.CellSize() : tile.size;
        const Vec2 scale = tile.scalesToGrid ? tile.ScaleWithin(box) : Vec2{1, 1};
        if (gid.SwapsAxes() && !isOnHexagons) std::swap(box.x, box.y);
        const Vec2 centre = Vec2{box.x / 2, grid_.CellSize().y - box.y / 2} + Scaled(tile.drawOffset, scale);
        std::vector<MapObject> shapes = DrawnShapes(tile, gid, scale, isOnHexagons);
        for (MapObject& shape : shapes) shape.centre += centre;
        return shapes;
    }

    // What the layer hands down counts too: a tile that only repeats it is no different from its neighbours.
    std::uint32_t KindOf(MapObject cell) {
        Inherit(cell.properties, layer_.properties);
        builder_.ChargeCopy(cell.properties, 0);
        const auto [kind, isNew] = kindByIdentity_.try_emplace({cell.name, cell.className, cell.properties.All()},
                                                               static_cast<std::uint32_t>(kinds_.size()));
        if (isNew) kinds_.push_back(std::move(cell));
        return kind->second;
    }

    const Json& source_;
    const MapLayer& layer_;
    const TiledGrid& grid_;
    const Tilesets& tilesets_;
    MapBuilder& builder_;

    std::map<std::uint32_t, Stamp> stamps_;
    std::map<Identity, std::uint32_t> kindByIdentity_;
    std::vector<MapObject> kinds_;
    std::vector<CellBlock> wholeCells_;
};

}  // namespace

void ReadTileLayer(const Json& source, const MapLayer& layer, const TiledGrid& grid, const Tilesets& tilesets,
                   MapBuilder& builder) {
    TileLayerReader(source, layer, grid, tilesets, builder).Read();
}

}  // namespace tickroom::detail
