#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "Core/Steering.h"
#include "Core/VelocityMeter.h"

namespace tickroom_unreal::test {
namespace {

Input Steer(float right, float forward, float cameraYaw, Facing facing = Facing::Movement) {
    Steering steering;
    steering.AddStick(right, forward);
    return steering.Take(cameraYaw, 33, facing);
}

void ExpectMove(const Input& input, float x, float y) {
    EXPECT_NEAR(input.moveX, x, 1e-5);
    EXPECT_NEAR(input.moveY, y, 1e-5);
}

TEST(UnrealSteering, ForwardIsWhereTheCameraLooksAndYIsToTheRightOfX) {
    ExpectMove(Steer(0, 1, 0), 1, 0);
    ExpectMove(Steer(1, 0, 0), 0, 1);
    ExpectMove(Steer(0, 1, 90), 0, 1);
    ExpectMove(Steer(1, 0, 90), -1, 0);
    ExpectMove(Steer(0, -1, 270), 0, 1);
}

TEST(UnrealSteering, TwoKeysAreNoFasterThanOneAndHalfAStickIsHalfAsFast) {
    ExpectMove(Steer(1, 1, 0), std::sqrt(0.5F), std::sqrt(0.5F));
    ExpectMove(Steer(0, 0.5F, 0), 0.5F, 0);
}

TEST(UnrealSteering, ItAimsWhereItWalksOrWhereTheCameraLooks) {
    EXPECT_NEAR(Steer(1, 0, 30).aimDegrees, 120, 1e-3);
    EXPECT_EQ(Steer(0, 0, 30).aimDegrees, 33);
    EXPECT_EQ(Steer(1, 0, 30, Facing::Camera).aimDegrees, 30);
}

TEST(UnrealSteering, AStickThatIsNoNumberIsIgnored) {
    ExpectMove(Steer(std::numeric_limits<float>::quiet_NaN(), 1, 0), 0, 0);
    ExpectMove(Steer(0, std::numeric_limits<float>::infinity(), 0), 0, 0);
}

TEST(UnrealSteering, ButtonsAndSticksLastForOneFrame) {
    Steering steering;
    for (const int bit : {-1, 0, 2, 31, 33}) steering.Press(bit);
    steering.AddStick(0, 1);
    EXPECT_EQ(steering.Take(0, 0, Facing::Camera).buttons, 0x8000'0005U);
    const Input next = steering.Take(0, 0, Facing::Camera);
    EXPECT_EQ(next.buttons, 0U);
    ExpectMove(next, 0, 0);
}

// At 300, -400 and 50 a second.
VelocityMeter MeterAfter(int frames, float frameSeconds) {
    VelocityMeter meter;
    for (int frame = 0; frame <= frames; ++frame) {
        const float seconds = static_cast<float>(frame) * frameSeconds;
        meter.Note({100 + 300 * seconds, -400 * seconds, 50 * seconds}, frameSeconds, 400);
    }
    return meter;
}

TEST(UnrealVelocity, ItIsZeroWhereAThingFirstAppears) {
    EXPECT_EQ(MeterAfter(0, 0.01F).Velocity(), Vector());
}

TEST(UnrealVelocity, ItSettlesAsFastAtAnyFrameRate) {
    EXPECT_NEAR(MeterAfter(2, 0.03F).Velocity().x, MeterAfter(60, 0.001F).Velocity().x, 0.1);
    const Vector settled = MeterAfter(30, 1 / 60.0F).Velocity();
    EXPECT_NEAR(settled.x, 300, 0.1);
    EXPECT_NEAR(settled.y, -400, 0.1);
    EXPECT_NEAR(settled.z, 50, 0.1);
}

TEST(UnrealVelocity, ItIsExactlyZeroSoonAfterAStop) {
    VelocityMeter meter = MeterAfter(10, 0.1F);
    for (int frame = 0; frame < 20; ++frame) meter.Note({400, -400, 50}, 1 / 60.0F, 400);
    EXPECT_EQ(meter.Velocity(), Vector());
}

TEST(UnrealVelocity, ATeleportAndAFrameOfNoTimeLeaveItAlone) {
    VelocityMeter meter = MeterAfter(10, 0.1F);
    const Vector before = meter.Velocity();
    meter.Note({5000, 0, 0}, 0.01F, 400);
    meter.Note({5001, 0, 0}, 0, 400);
    EXPECT_EQ(meter.Velocity(), before);
    meter.Note({5004, -4, 0.5F}, 0.01F, 400);
    EXPECT_NEAR(meter.Velocity().x, 300, 0.1);
}

}  // namespace
}  // namespace tickroom_unreal::test
