#include "GameServer/Scene/Resources/TiledGrid.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>

#include "GameServer/Scene/Resources/Limits.h"

namespace tickroom::detail {
namespace {

Vec2 ToVec2(std::int32_t x, std::int32_t y) {
    return {static_cast<float>(x), static_cast<float>(y)};
}

TiledGrid::Orientation ReadOrientation(const Json& map) {
    const std::string name = map["orientation"].String();
    if (name == "orthogonal") return TiledGrid::Orientation::Orthogonal;
    if (name == "isometric") return TiledGrid::Orientation::Isometric;
    if (name == "staggered") return TiledGrid::Orientation::Staggered;
    if (name == "hexagonal") return TiledGrid::Orientation::Hexagonal;
    map.Fail(fmt::format("the orientation {} is not supported; use orthogonal, isometric, staggered or hexagonal",
                         Quoted(name)));
}

// False if the key is missing.
bool IsSecondOf(const Json& map, const char* key, const char* first, const char* second) {
    const std::string value = map.StringOr(key, first);
    if (value != first && value != second) map[key].Fail(fmt::format("it must be {} or {}", first, second));
    return value == second;
}

}  // namespace

// Both of an object's coordinates count in cell heights.
Affine IsometricProjection(Vec2 cellSize, std::int32_t rows) {
    const float across = cellSize.x / cellSize.y / 2;
    return {{across, 0.5F}, {-across, 0.5F}, {std::floor(static_cast<float>(rows) * cellSize.x / 2), 0}};
}

TiledGrid::TiledGrid(const Json& map, Vec2 tileSize, std::int32_t rows)
    : orientation_(ReadOrientation(map)), cellSize_(tileSize) {
    if (orientation_ == Orientation::Isometric) projection_ = IsometricProjection(tileSize, rows);
    if (MergesCells()) return;
    shiftsColumns_ = IsSecondOf(map, "staggeraxis", "y", "x");
    shiftsEven_ = IsSecondOf(map, "staggerindex", "odd", "even");
    if (orientation_ == Orientation::Hexagonal && map.Has("hexsidelength"))
        (shiftsColumns_ ? side_.x : side_.y) = static_cast<float>(map["hexsidelength"].Integer(0, kMaxMapPixels));
    // Tiled lays these grids out in whole pixels.
    slope_ = {std::trunc((tileSize.x - side_.x) / 2), std::trunc((tileSize.y - side_.y) / 2)};
    cellSize_ = side_ + slope_ * 2;
}

Vec2 TiledGrid::TopLeftOf(std::int32_t column, std::int32_t row) const {
    const Vec2 cell = ToVec2(column, row);
    if (orientation_ == Orientation::Orthogonal) return Scaled(cell, cellSize_);
    if (projection_) return projection_->Apply(cell * cellSize_.y) - Vec2{cellSize_.x / 2, 0};
    const Vec2 pitch = side_ + slope_;
    const float shift = (((shiftsColumns_ ? column : row) & 1) != 0) != shiftsEven_ ? 1 : 0;
    return Scaled(shiftsColumns_ ? Vec2{cell.x, 2 * cell.y + shift} : Vec2{2 * cell.x + shift, cell.y}, pitch);
}

Bounds TiledGrid::BoundsOf(const CellBlock& block) const {
    Bounds bounds = Bounds::Around(TopLeftOf(block.column, block.row), {});
    // The outermost two on each side, since either may be shifted.
    for (const std::int32_t column : {0, 1, block.columns - 2, block.columns - 1}) {
        for (const std::int32_t row : {0, 1, block.rows - 2, block.rows - 1}) {
            if (std::min(column, row) < 0 || column >= block.columns || row >= block.rows) continue;
            const Vec2 corner = TopLeftOf(block.column + column, block.row + row);
            bounds = bounds.Joined({corner, corner + cellSize_});
        }
    }
    return bounds;
}

void TiledGrid::ShapeAsBlock(MapObject& object, const CellBlock& block) const {
    const Vec2 cell = projection_ ? Vec2{cellSize_.y, cellSize_.y} : cellSize_;
    object.size = Scaled(ToVec2(block.columns, block.rows), cell);
    object.centre = Scaled(ToVec2(block.column, block.row), cell) + object.size / 2;
    if (projection_) Warp(object, *projection_);
}

MapObject TiledGrid::CellShape() const {
    const Vec2 first = slope_;
    const Vec2 second = slope_ + side_;
    MapObject shape;
    SetOutline(shape,
               {{0, second.y},
                {0, first.y},
                {first.x, 0},
                {second.x, 0},
                {cellSize_.x, first.y},
                {cellSize_.x, second.y},
                {second.x, cellSize_.y},
                {first.x, cellSize_.y}},
               true);
    return shape;
}

}  // namespace tickroom::detail
