#include "GameServer/Console/PictureWriter.h"

#include <fmt/format.h>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <numbers>
#include <span>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include "GameServer/Ecs/SaveWriter.h"
#include "GameServer/Ecs/WorldFormat.h"

namespace tickroom::detail {
namespace {

constexpr std::size_t kMostCorners = 32;

// A thousandth is finer than anyone zooms, even in metres, and keeps the text short.
double Drawn(double number) {
    return std::isfinite(number) ? std::round(number * 1000) / 1000 : 0;
}

template <typename Points, typename PositionOf>
ConsoleJson Flattened(const Points& points, const PositionOf& positionOf) {
    ConsoleJson numbers = ConsoleJson::array();
    for (const auto& point : points) {
        const Vec2 position = positionOf(point);
        numbers.push_back(Drawn(position.x));
        numbers.push_back(Drawn(position.y));
    }
    return numbers;
}

ConsoleJson Flattened(std::span<const Spot> spots) {
    return Flattened(spots, [](const Spot& spot) { return spot.position; });
}

ConsoleJson ShapeAsJson(const Shape& shape) {
    if (shape.kind == Shape::Kind::Circle)
        return ConsoleJson::array({"circle", Drawn(shape.centre.x), Drawn(shape.centre.y), Drawn(shape.Radius())});
    if (shape.kind == Shape::Kind::Box) {
        const double degrees = std::atan2(shape.heading.y, shape.heading.x) * 180 / std::numbers::pi;
        return ConsoleJson::array({"box", Drawn(shape.centre.x), Drawn(shape.centre.y), Drawn(2 * shape.halfSize.x),
                                   Drawn(2 * shape.halfSize.y), Drawn(degrees)});
    }
    const Vec2 ownCentre = shape.outline->At().centre;
    const auto place = [&](Vec2 point) { return shape.centre + Rotate(point - ownCentre, shape.heading); };
    return ConsoleJson::array(
        {shape.outline->IsClosed() ? "polygon" : "line", Flattened(shape.outline->Points(), place)});
}

std::string SceneryKeyOf(const RoomPicture& picture) {
    SaveWriter out;
    out.Write(picture.navMesh ? picture.navMesh->Fingerprint() : 0);
    for (const Wall& wall : picture.walls->Walls())
        out.Write(wall.shape.centre, wall.shape.heading, wall.shape.halfSize);
    return fmt::format("{:016x}", HashBytes(out.Bytes()));
}

ConsoleJson SceneryOf(const RoomPicture& picture) {
    ConsoleJson walls = ConsoleJson::array();
    ConsoleJson mesh = ConsoleJson::array();
    for (const Wall& wall : picture.walls->Walls()) walls.push_back(ShapeAsJson(wall.shape));
    if (picture.navMesh) {
        for (const std::vector<Spot>& polygon : picture.navMesh->Polygons()) mesh.push_back(Flattened(polygon));
    }
    if (const Ground* ground = picture.navMesh ? picture.navMesh->GetGround().get() : nullptr) {
        for (const Ground::Ledge& ledge : ground->Ledges())
            walls.push_back(ConsoleJson::array({"line", Flattened(ledge)}));
    }
    return {{"walls", std::move(walls)}, {"mesh", std::move(mesh)}};
}

ConsoleJson ViewAsJson(const RoomPicture& picture, const RoomPicture::View& view) {
    const std::unordered_set<Entity> seen(view.objects.begin(), view.objects.end());
    ConsoleJson things = ConsoleJson::array();
    for (std::size_t index = 0; index < picture.things.size(); ++index) {
        if (seen.contains(picture.things[index].entity)) things.push_back(index);
    }
    return {{"x", Drawn(view.centre.x)},
            {"y", Drawn(view.centre.y)},
            {"radius", view.radius},
            {"things", std::move(things)}};
}

}  // namespace

ConsoleJson PictureWriter::Write(const RoomPicture& picture, const std::string& knownScenery) {
    ConsoleJson things = ConsoleJson::array();
    for (const RoomPicture::Thing& thing : picture.things) {
        things.push_back(ConsoleJson::array({ToString(thing.entity), thing.name, thing.kind, Drawn(thing.position.x),
                                             Drawn(thing.position.y), Drawn(thing.rotationDegrees), thing.flags}));
    }
    ConsoleJson colliders = ConsoleJson::array();
    for (const RoomPicture::Collider& collider : picture.colliders)
        colliders.push_back(
            ConsoleJson::array({collider.thing, collider.isTrigger ? 1 : 0, ShapeAsJson(collider.shape)}));
    ConsoleJson players = ConsoleJson::array();
    for (const RoomPicture::Player& player : picture.players)
        players.push_back(
            {{"id", std::to_string(player.id)}, {"name", player.name}, {"thing", ToString(player.avatar)}});

    const std::string sceneryKey = SceneryKeyOf(picture);
    // All members are there from the start, since an ordered object copies its members each time that it grows.
    return {{"tick", picture.tick},
            {"tick_period_ms", ToMilliseconds(picture.tickPeriod)},
            {"scenery_key", sceneryKey},
            {"omitted", picture.omittedThings},
            {"scenery", sceneryKey == knownScenery ? ConsoleJson() : SceneryOf(picture)},
            {"view", picture.view ? ViewAsJson(picture, *picture.view) : ConsoleJson()},
            {"replay", nullptr},
            {"players", std::move(players)},
            {"paths", PathsOf(picture)},
            {"colliders", std::move(colliders)},
            {"things", std::move(things)}};
}

ConsoleJson PictureWriter::PathsOf(const RoomPicture& picture) {
    ConsoleJson paths = ConsoleJson::array();
    for (const auto& [thing, route] : picture.routes) {
        if (route.corridor.empty()) continue;
        if (!query_ || &query_->Mesh() != picture.navMesh.get()) query_ = std::make_unique<NavQuery>(picture.navMesh);
        std::array<Spot, kMostCorners> corners;
        const std::size_t count = query_->FindCorners(route.place.spot, route.goal.spot, route.corridor, corners).first;
        paths.push_back(ConsoleJson::array({thing, Flattened(std::span(corners).first(count))}));
    }
    return paths;
}

}  // namespace tickroom::detail
