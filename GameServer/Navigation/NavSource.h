#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "GameServer/Navigation/Navigation.h"
#include "GameServer/Physics/Outline.h"
#include "GameServer/Physics/TriangleSet.h"

namespace tickroom::detail {

struct DoorwaySource {
    Shape footprint;
    float lowest = 0;
    float highest = 0;

    // Whether the door would be in the way of an agent on a floor at that height.
    bool IsOnStorey(float floor, const NavSettings& settings) const {
        return floor > lowest - settings.agentHeight / 2 &&
               floor < std::max(highest - settings.maxClimb, lowest + settings.agentHeight / 2);
    }
};

// All that a mesh is baked from: flat ground with walls on it, or else the triangles of a level.
struct NavSource {
    NavSettings settings;
    Bounds area;
    std::vector<Shape> walls;
    std::shared_ptr<const TriangleSet> level;
    std::vector<DoorwaySource> doorways;
    // Those that the shapes above point to.
    std::vector<std::shared_ptr<const Outline>> outlines;

    // Detour joins two tiles only if their edges agree within 0.01. So the size is rounded up to a few bits and the
    // origin down to a whole cell, and a float then holds each corner of the grid exactly.
    float CellSize() const;
    Vec2 GridOrigin() const;
};

// Throws Error for a setting that is out of range, or a source that is over a limit.
void RequireBakeable(const NavSource& source);

// Two sources with the same digest give the same mesh.
using NavDigest = std::array<unsigned char, 32>;
NavDigest DigestOf(const NavSource& source);

}  // namespace tickroom::detail
