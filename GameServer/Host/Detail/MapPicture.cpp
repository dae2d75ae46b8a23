#include "GameServer/Host/Detail/MapPicture.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Scene/Resources/MapGeometry.h"
#include "ServerCore/Base/Text.h"

namespace tickroom::detail {
namespace {

constexpr float kLongerSidePixels = 1200;
constexpr float kMarginPixels = 20;

std::string AsXmlText(std::string_view text) {
    std::string escaped;
    for (const char letter : EscapeControls(text)) {
        if (letter == '&' || letter == '<' || letter == '>') {
            escaped += fmt::format("&#{};", int{letter});
        } else {
            escaped += letter;
        }
    }
    return escaped;
}

}  // namespace

MapPicture::MapPicture(const Bounds& area)
    : area_(area), pixel_(std::max({area.max.x - area.min.x, area.max.y - area.min.y, 1.0F}) / kLongerSidePixels) {}

std::string MapPicture::PointsAttribute(std::span<const Vec2> points) {
    std::string text;
    for (const Vec2 point : points) text += fmt::format("{}{},{}", text.empty() ? "" : " ", point.x, point.y);
    return fmt::format(R"(points="{}")", text);
}

void MapPicture::AddObject(const MapObject& object, MapRole role) {
    const char* style = role == MapRole::Wall ? "wall" : role == MapRole::Zone ? "zone" : "other";
    const bool isPoint = object.shape == MapObject::Shape::Point;
    const bool isRound = isPoint || object.shape == MapObject::Shape::Circle;
    const char* element = isRound ? "circle" : object.shape == MapObject::Shape::Polyline ? "polyline" : "polygon";
    const std::string geometry = isRound ? fmt::format(R"(cx="{}" cy="{}" r="{}")", object.centre.x, object.centre.y,
                                                       isPoint ? 4 * pixel_ : object.size.x / 2)
                                         : PointsAttribute(OutlineOf(object));
    const std::string title = fmt::format("{}: {} {}", object.layer, object.className, object.name);
    body_ +=
        fmt::format("<{0} class=\"{1}\" {2}><title>{3}</title></{0}>\n", element, style, geometry, AsXmlText(title));
}

// From the bottom up, so that a bridge hides what is under it, though not wholly.
void MapPicture::AddGround(const Ground& ground) {
    const TriangleExtent extent = ExtentOf(ground.Floors());
    const float range = std::max(extent.highest - extent.lowest, ground.Clearance());
    std::vector<std::pair<float, std::string>> elements;
    for (const auto& [first, second, third] : ground.Floors()) {
        const float height = (first.height + second.height + third.height) / 3;
        const float share = (height - extent.lowest) / range;
        elements.emplace_back(
            height, fmt::format("<polygon class=\"floor\" fill=\"rgb({:.0f},{:.0f},{:.0f})\" {}/>\n", 110 + 140 * share,
                                185 + 20 * share, 150 - 70 * share,
                                PointsAttribute(std::array{first.position, second.position, third.position})));
    }
    for (const auto& [from, to] : ground.Ledges()) {
        elements.emplace_back(
            std::max(from.height, to.height) + ground.Clearance() / 2,
            fmt::format("<polyline class=\"wall\" {}/>\n", PointsAttribute(std::array{from.position, to.position})));
    }
    std::ranges::sort(elements);
    for (const auto& [height, element] : elements) body_ += element;
}

std::string MapPicture::ToSvg() const {
    const Bounds view = area_.Grown(Vec2{kMarginPixels, kMarginPixels} * pixel_);
    const Vec2 size = view.max - view.min;
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" viewBox="{2} {3} {4} {5}">
<style>
* {{ stroke-width: {6}; stroke-linejoin: round; stroke-linecap: round }}
.wall {{ fill: #4a5266; stroke: #1d2230 }}
.zone {{ fill: #2f80ed; fill-opacity: 0.25; stroke: #2f80ed }}
.other {{ fill: none; stroke: #e07b1a }}
.floor {{ fill-opacity: 0.85 }}
polyline.wall, polyline.zone {{ fill: none; stroke-width: {7} }}
</style>
<rect x="{2}" y="{3}" width="{4}" height="{5}" fill="#dfe2e8"/>
<rect x="{8}" y="{9}" width="{10}" height="{11}" fill="#fbfbfd"/>
{12}</svg>
)",
        size.x / pixel_, size.y / pixel_, view.min.x, view.min.y, size.x, size.y, 1.2F * pixel_, 2.4F * pixel_,
        area_.min.x, area_.min.y, area_.max.x - area_.min.x, area_.max.y - area_.min.y, body_);
}

}  // namespace tickroom::detail
