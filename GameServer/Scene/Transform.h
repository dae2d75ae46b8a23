#pragma once

#include "GameServer/Physics/Vec2.h"

namespace tickroom {

// Component: an object's position, rotation and scale, relative to its parent. Every object has one. The ground plane
// is x and y, and physics ignores the height.
struct Transform {
    Vec2 position;
    float height = 0;
    // From x toward y.
    float rotationDegrees = 0;
    Vec2 scale{1, 1};

    // ToOuter turns a point of this transform's own space into its parent's space. ToInner does the reverse.
    Vec2 ToOuter(Vec2 point) const {
        return position + Rotate({point.x * scale.x, point.y * scale.y}, Heading(rotationDegrees));
    }
    Vec2 ToInner(Vec2 point) const {
        const Vec2 turned = Unrotate(point - position, Heading(rotationDegrees));
        return {Unscale(turned.x, scale.x), Unscale(turned.y, scale.y)};
    }

    // The same for a whole transform. Scales multiply by axis, so a turned child is never sheared.
    Transform ToOuter(const Transform& inner) const {
        return {ToOuter(inner.position),
                height + inner.height,
                rotationDegrees + Handedness() * inner.rotationDegrees,
                {scale.x * inner.scale.x, scale.y * inner.scale.y}};
    }
    Transform ToInner(const Transform& outer) const {
        return {ToInner(outer.position),
                outer.height - height,
                Handedness() * (outer.rotationDegrees - rotationDegrees),
                {Unscale(outer.scale.x, scale.x), Unscale(outer.scale.y, scale.y)}};
    }

    bool operator==(const Transform&) const = default;

private:
    static float Unscale(float value, float factor) { return factor == 0 ? 0 : value / factor; }
    float Handedness() const { return (scale.x < 0) != (scale.y < 0) ? -1.0F : 1.0F; }
};

}  // namespace tickroom
