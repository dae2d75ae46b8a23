#include "GameServer/Navigation/RouteKeeper.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace tickroom::detail {
namespace {

// In the mesh's agent radii: the longest move that is followed by sliding, and how far the slide may end from it.
constexpr float kLongestSlide = 8;
constexpr float kLongestMiss = 1.5F;

constexpr Duration kRestBetweenSearches = std::chrono::milliseconds(500);

}  // namespace

bool RouteKeeper::IsWithin(const Spot& first, const Spot& second, float radii) const {
    const Vec2 apart = first.position - second.position;
    const NavMesh& mesh = query_.Mesh();
    return Dot(apart, apart) <= radii * radius_ * radii * radius_ &&
           (!mesh.Level() || std::abs(first.height - second.height) < mesh.Settings().agentHeight);
}

void RouteKeeper::SlideAgent(AgentRoute& route, Vec2 to) {
    const std::optional<NavQuery::Slid> slid = query_.Slide(route.place, to);
    route.place = slid ? slid->place : NavPlace{};
    std::vector<std::uint32_t>& corridor = route.corridor;
    if (!slid) corridor.clear();
    if (!slid || corridor.empty()) return;
    for (const std::uint32_t polygon : slid->entered) {
        if (const auto ahead = std::ranges::find(corridor, polygon); ahead != corridor.end()) {
            corridor.erase(corridor.begin(), ahead);
        } else {
            corridor.insert(corridor.begin(), polygon);
        }
    }
}

void RouteKeeper::FollowAgent(AgentRoute& route, const Spot& actual) {
    if (route.place.polygon != 0 && IsWithin(route.place.spot, actual, kLongestSlide)) {
        if (route.place.spot.position != actual.position) SlideAgent(route, actual.position);
        if (route.place.polygon != 0 && IsWithin(route.place.spot, actual, kLongestMiss)) return;
    }
    const std::uint32_t before = route.place.polygon;
    route.place = query_.Locate(actual).value_or(NavPlace{});
    if (route.place.polygon != before) route.corridor.clear();
}

void RouteKeeper::FollowDestination(AgentRoute& route) {
    if (route.goal.polygon != 0 && route.goalIsFor == route.destination) return;
    const bool isNear = route.goal.polygon != 0 && IsWithin(route.goalIsFor, route.destination, kLongestSlide);
    route.goalIsFor = route.destination;
    const NavPlace before = route.goal;
    std::vector<std::uint32_t>& corridor = route.corridor;

    const std::optional<NavQuery::Slid> slid = isNear ? query_.Slide(before, route.destination.position) : std::nullopt;
    if (slid && IsWithin(slid->place.spot, route.destination, kLongestMiss)) {
        route.goal = slid->place;
        const bool isJoined = !corridor.empty() && corridor.back() == before.polygon;
        for (const std::uint32_t polygon : slid->entered) {
            const auto passed = std::ranges::find(corridor, polygon);
            if (passed != corridor.end()) {
                corridor.erase(passed + 1, corridor.end());
            } else {
                route.isStale = true;
                if (isJoined && corridor.size() < NavQuery::kMaxCorridor) corridor.push_back(polygon);
            }
        }
        return;
    }
    route.goal = query_.Locate(route.destination).value_or(NavPlace{});
    if (route.goal.polygon == before.polygon) return;
    route.isStale = true;
    // The old corridor would lead the wrong way.
    if (!isNear) corridor.clear();
}

void RouteKeeper::CutAtClosedDoors(AgentRoute& route) const {
    const auto isClosed = [this](std::uint32_t polygon) { return !query_.IsOpen(polygon); };
    route.corridor.erase(std::ranges::find_if(route.corridor, isClosed), route.corridor.end());
    if (isClosed(route.place.polygon)) route.place = {};
    // The destination may be in a doorway that has opened.
    if (route.goal.polygon != 0) route.goal = query_.Locate(route.goalIsFor).value_or(NavPlace{});
    route.isStale = true;
}

bool RouteKeeper::WantsSearch(const AgentRoute& route, Duration now) {
    if (route.place.polygon == 0 || route.goal.polygon == 0) return false;
    return route.corridor.empty() || (route.isStale && route.searchedAt <= now - kRestBetweenSearches);
}

std::size_t RouteKeeper::Search(AgentRoute& route, Duration now) {
    const std::size_t nodes = query_.Search(route.place, route.goal, route.corridor);
    // A search that was cut off by a limit may get further from where it leads.
    route.isStale = route.corridor.size() == NavQuery::kMaxCorridor || nodes == NavQuery::kMaxNodes;
    route.searchedAt = now;
    return nodes;
}

Vec2 RouteKeeper::Steer(AgentRoute& route, float stepLength, float stopDistance) {
    if (route.place.polygon == 0 || route.goal.polygon == 0) {
        route.status = AgentStatus::Blocked;
        return {};
    }
    route.status = AgentStatus::Waiting;
    if (route.corridor.empty()) return {};

    const Vec2 here = route.place.spot.position;
    std::array<Spot, 4> corners;
    const auto [count, hasEnd] = query_.FindCorners(route.place.spot, route.goal.spot, route.corridor, corners);
    if (count == 0) {
        route.corridor.clear();
        return {};
    }
    // Physics may keep a body from standing exactly on a corner, so one that is near counts as passed.
    std::size_t next = std::min<std::size_t>(1, count - 1);
    while (next + 1 < count && Length(corners[next].position - here) < std::max(radius_ / 4, stepLength / 2)) ++next;
    const Vec2 way = corners[next].position - here;
    const float distance = Length(way);

    const bool reachesGoal = route.corridor.back() == route.goal.polygon;
    float left = stepLength;
    if (hasEnd && next + 1 == count) {
        left = distance - (reachesGoal ? stopDistance : 0);
        if (left <= radius_ / 16) {
            const bool isThere =
                reachesGoal && IsWithin(route.goal.spot, route.destination, kLongestMiss + stopDistance / radius_);
            route.status = isThere                         ? AgentStatus::Arrived
                           : !reachesGoal && route.isStale ? AgentStatus::Waiting
                                                           : AgentStatus::Blocked;
            return {};
        }
    }
    route.status = AgentStatus::Moving;
    return distance > 0 ? way * (std::min(stepLength, left) / distance) : Vec2{};
}

void RouteKeeper::Advance(AgentRoute& route, Vec2 displacement) {
    if (route.place.polygon != 0 && displacement != Vec2{}) SlideAgent(route, route.place.spot.position + displacement);
}

}  // namespace tickroom::detail
