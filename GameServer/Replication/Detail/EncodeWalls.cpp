#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "EngineServerHandler.h"
#include "GameServer/Physics/Ground.h"
#include "GameServer/Replication/SnapshotEncoder.h"
#include "ServerCore/Base/MemoryReserve.h"

namespace tickroom::detail {

std::vector<SendBuffer> EncodeWalls(const WalkMap& map) {
    // Protobuf leaks an element if it cannot grow the list for it.
    const MemoryReserve::Essential essential;
    // A wall takes 36 bytes at most.
    constexpr int kWallsPerFrame = 1500;
    constexpr std::size_t kFramesPerPart = 4;
    std::vector<SendBuffer> parts;
    std::vector<SendBuffer> frames;
    std::span<const Wall> rest = map.Walls();
    do {
        wire::S_WALLS packet;
        for (; !rest.empty() && packet.walls_size() < kWallsPerFrame; rest = rest.subspan(1)) {
            const Shape& shape = rest.front().shape;
            wire::Wall& wall = *packet.add_walls();
            wall.set_is_box(shape.kind == Shape::Kind::Box);
            wall.set_x(shape.centre.x);
            wall.set_y(shape.centre.y);
            wall.set_half_x(shape.halfSize.x);
            wall.set_half_y(shape.halfSize.y);
            wall.set_heading_x(shape.heading.x);
            wall.set_heading_y(shape.heading.y);
            wall.set_layer(rest.front().layer);
        }
        packet.set_skin(map.Skin());
        packet.set_more(!rest.empty());
        frames.push_back(EngineServerHandler::MakeSendBuffer(packet));
        if (frames.size() == kFramesPerPart || rest.empty())
            parts.push_back(SendBuffer::Join(std::exchange(frames, {})));
    } while (!rest.empty());
    return parts;
}

SendBuffer EncodeGround(const Ground& ground, std::size_t part) {
    constexpr std::size_t kShapesPerFrame = 400;
    const MemoryReserve::Essential essential;
    const std::size_t floors = ground.Floors().size();
    const std::size_t all = floors + ground.Ledges().size();
    const std::size_t end = std::min((part + 1) * kShapesPerFrame, all);
    if (part * kShapesPerFrame >= all) return {};

    wire::S_GROUND packet;
    const auto add = [](std::span<const Spot> corners, google::protobuf::RepeatedField<float>& list) {
        for (const Spot& corner : corners) {
            for (const float value : {corner.position.x, corner.position.y, corner.height}) list.Add(value);
        }
    };
    for (std::size_t index = part * kShapesPerFrame; index < end; ++index) {
        if (index < floors) {
            add(ground.Floors()[index], *packet.mutable_floors());
        } else {
            add(ground.Ledges()[index - floors], *packet.mutable_ledges());
        }
    }
    packet.set_clearance(ground.Clearance());
    packet.set_more(end < all);
    return EngineServerHandler::MakeSendBuffer(packet);
}

}  // namespace tickroom::detail
