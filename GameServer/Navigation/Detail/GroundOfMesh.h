#pragma once

#include <DetourNavMesh.h>

#include <memory>
#include <vector>

#include "GameServer/Physics/Ground.h"

namespace tickroom::detail {

// Calls visit(number, tile, polygon), in the order of the numbers. It leaves out those without flags.
template <typename Visit>
void ForEachPolygon(const dtNavMesh& mesh, const Visit& visit) {
    for (int index = 0; index < mesh.getMaxTiles(); ++index) {
        const dtMeshTile& tile = *mesh.getTile(index);
        for (int polygon = 0; tile.header && polygon < tile.header->polyCount; ++polygon) {
            if (tile.polys[polygon].flags != 0)
                visit(mesh.getPolyRefBase(&tile) | static_cast<dtPolyRef>(polygon), tile, tile.polys[polygon]);
        }
    }
}

std::vector<Spot> CornersOf(const dtMeshTile& tile, const dtPoly& polygon);
// The mean of the corners.
Spot MiddleOf(const dtMeshTile& tile, const dtPoly& polygon);

// Throws Error if it has more floors than a client is sent.
std::shared_ptr<const Ground> GroundOfMesh(const dtNavMesh& mesh, float clearance);

}  // namespace tickroom::detail
