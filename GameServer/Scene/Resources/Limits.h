#pragma once

#include <cstddef>
#include <cstdint>

// Far above what real files need, so that a damaged one gives an error before it uses up the memory or the stack.

namespace tickroom::detail {

constexpr std::size_t kMaxResourceBytes = std::size_t{64} << 20;
constexpr std::size_t kMaxJsonDepth = 128;
constexpr std::int64_t kMaxMapCells = std::int64_t{1} << 25;
constexpr std::size_t kMaxMapObjects = 1'000'000;
constexpr std::size_t kMaxMapPoints = 1'000'000;
constexpr std::size_t kMaxLevelBytes = std::size_t{256} << 20;
constexpr std::size_t kMaxLevelTriangles = 4'000'000;
constexpr std::size_t kMaxMapTilesets = 4096;
// Every object has a copy of what it inherits, so a small file can ask for a great deal.
constexpr std::size_t kMaxMapCopiedBytes = std::size_t{512} << 20;
constexpr std::size_t kMaxClassPropertyNameBytes = 256;
// Up to here, a float holds every whole pixel.
constexpr std::int32_t kMaxMapPixels = 1 << 24;
constexpr std::int64_t kMaxFrameMilliseconds = 3'600'000;

}  // namespace tickroom::detail
