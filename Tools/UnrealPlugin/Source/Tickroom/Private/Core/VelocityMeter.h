#pragma once

#include <optional>

namespace tickroom_unreal {

// In Unreal's axes and units, which are the server's: z is the height.
struct Vector {
    float x = 0;
    float y = 0;
    float z = 0;

    bool operator==(const Vector&) const = default;
};

// Finds a velocity for animation from where a thing is drawn in each frame. Snapshots carry none.
class VelocityMeter {
public:
    // A move of more than the snap distance is a teleport, and leaves the velocity as it was.
    void Note(Vector position, float elapsedSeconds, float snapDistance);
    // Smoothed, and exactly zero soon after the thing has stopped.
    Vector Velocity() const { return velocity_; }

private:
    std::optional<Vector> position_;
    Vector velocity_;
};

}  // namespace tickroom_unreal
