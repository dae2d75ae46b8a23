#include "GameServer/Physics/Ground.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "GameServer/Physics/Detail/PlacedOutline.h"
#include "GameServer/Physics/Detail/Sliding.h"

namespace tickroom::detail {
namespace {

// These are shares of the clearance. A character's centre keeps the margin from a ledge, and takes a long step in
// pieces, so that it is never far from the height at which it looked for ledges.
constexpr float kLedgeMargin = 1.0F / 256;
constexpr float kLongestPiece = 1.0F / 4;
constexpr float kMaxPieces = 64;

float HeightOfLedgeAt(const Ground::Ledge& ledge, Vec2 point) {
    const Vec2 along = ledge[1].position - ledge[0].position;
    const float share = std::clamp(Dot(point - ledge[0].position, along) / Dot(along, along), 0.0F, 1.0F);
    return ledge[0].height + (ledge[1].height - ledge[0].height) * share;
}

}  // namespace

Ground::Ground(std::vector<Triangle> floors, std::vector<Ledge> ledges, float clearance)
    : floors_(std::move(floors)), ledges_(std::move(ledges)), clearance_(clearance) {
    RequireBetween(clearance, 1e-3F, 1e6F, "the ground's clearance");
    for (std::size_t index = 0; index < ledges_.size(); ++index) {
        const auto& [from, to] = ledges_[index];
        for (const Spot& end : ledges_[index]) RequireInRange(end, "the end of a ledge");
        if (!(Length(to.position - from.position) > 0)) continue;
        ledgeTree_.Proxies().push_back({Bounds::Around(from.position, {}).Joined(Bounds::Around(to.position, {})),
                                        static_cast<std::uint32_t>(index)});
    }
    ledgeTree_.Build();
}

std::optional<float> Ground::HeightUnder(const Spot& spot) const {
    return floors_.HeightBelow({spot.position, spot.height + clearance_ / 2});
}

Spot Ground::Slide(Spot from, Vec2 displacement) const {
    const float pieces = std::min(std::ceil(Length(displacement) / (kLongestPiece * clearance_)), kMaxPieces);
    for (int piece = 0; piece < static_cast<int>(pieces); ++piece) {
        const Vec2 next = from.position + SlideOnStorey(from, displacement / pieces);
        const std::optional<float> height = HeightUnder({next, from.height});
        // The ledges may have a crack where two tiles of the mesh meet.
        if (!height || *height < from.height - clearance_ / 2) break;
        from = {next, *height};
    }
    return from;
}

Vec2 Ground::SlideOnStorey(const Spot& from, Vec2 displacement) const {
    const float margin = kLedgeMargin * clearance_;
    const float reach = Length(displacement) + 2 * margin;
    const auto firstImpact = [&](Vec2 moved, Vec2 left) {
        std::optional<Impact> first;
        std::uint32_t firstLedge = 0;
        ledgeTree_.Query(Bounds::Around(from.position, {reach, reach}), [&](const Proxy& proxy) {
            const Ledge& ledge = ledges_[proxy.slot];
            if (std::abs(HeightOfLedgeAt(ledge, from.position) - from.height) > clearance_ / 2) return;
            const std::optional<Impact> impact = Cast(Shape::Circle(from.position + moved, margin), left,
                                                      BoxAlong(ledge[0].position, ledge[1].position));
            if (!impact || (first && std::pair(first->fraction, firstLedge) < std::pair(impact->fraction, proxy.slot)))
                return;
            first = impact;
            firstLedge = proxy.slot;
        });
        return first;
    };
    return SlideAlong({}, displacement, margin / 4, firstImpact);
}

}  // namespace tickroom::detail
