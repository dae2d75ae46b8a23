#pragma once

#include <cstdint>
#include <optional>

#include "GameServer/Scene/Resources/Json.h"
#include "GameServer/Scene/Resources/MapGeometry.h"
#include "GameServer/Scene/Resources/TileMerge.h"

namespace tickroom::detail {

// What takes the positions of objects on an isometric grid of so many rows to the pixels that Tiled draws.
Affine IsometricProjection(Vec2 cellSize, std::int32_t rows);

// Where Tiled draws each cell of a map, in each of the four orientations.
class TiledGrid {
public:
    enum class Orientation { Orthogonal, Isometric, Staggered, Hexagonal };

    TiledGrid(const Json& map, Vec2 tileSize, std::int32_t rows);

    Orientation GetOrientation() const { return orientation_; }
    // Nothing where objects are saved as they are drawn.
    const std::optional<Affine>& ObjectProjection() const { return projection_; }

    // These two are of the box around a cell.
    Vec2 CellSize() const { return cellSize_; }
    Vec2 TopLeftOf(std::int32_t column, std::int32_t row) const;
    Bounds BoundsOf(const CellBlock& block) const;

    // Whether a block of cells has four straight sides, and so can be one shape.
    bool MergesCells() const { return orientation_ == Orientation::Orthogonal || projection_.has_value(); }
    // For a grid that merges: gives the object the block's shape.
    void ShapeAsBlock(MapObject& object, const CellBlock& block) const;
    // For any other: a cell's diamond or hexagon, measured from its top left.
    MapObject CellShape() const;

private:
    Orientation orientation_;
    Vec2 cellSize_;
    std::optional<Affine> projection_;
    // On a staggered or hexagonal grid, every other column or row is shifted by half a cell.
    bool shiftsColumns_ = false;
    bool shiftsEven_ = false;
    // Of the straight sides of a hexagon, and of the slopes on either side of them.
    Vec2 side_;
    Vec2 slope_;
};

}  // namespace tickroom::detail
