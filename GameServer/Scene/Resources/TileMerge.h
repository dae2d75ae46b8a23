#pragma once

#include <cstdint>
#include <vector>

namespace tickroom::detail {

// A rectangle of cells. Only blocks of the same kind merge.
struct CellBlock {
    std::int32_t column = 0;
    std::int32_t row = 0;
    std::int32_t columns = 1;
    std::int32_t rows = 1;
    std::uint32_t kind = 0;
};

// Joins blocks that are one row high into runs, and then equal runs that lie on top of each other. The result is in
// reading order, whatever the order of the input.
std::vector<CellBlock> MergeCells(std::vector<CellBlock> cells);

}  // namespace tickroom::detail
