#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "GameServer/Physics/Ground.h"
#include "Tools/Client/Client.h"

namespace tickroom::detail {

// Moves the player's own character at once, with the server's own step. Each snapshot puts it where the server has it
// and repeats the inputs that the server has yet to apply; any difference fades out of the picture.
class Predictor {
public:
    explicit Predictor(const ClientOptions& options) : options_(options) {}

    // It outlasts a Restart. In a room whose function it has not been given, it predicts plain walking.
    void AddFunction(StepFunction step, std::function<PackedMessage()> makeInput);

    void Restart(Duration tickPeriod);
    // These two throw Error for what physics refuses.
    void SetWalls(std::vector<Wall> walls, float skin);
    void AddGround(const GroundPart& part);

    // Empty unless this room has a function that the game has given.
    std::string MakeGameInput() const;
    void Step(const Input& input, std::string gameInput);
    void Reconcile(const OwnState& own, const OwnStep& step, std::uint32_t lastInput);

    // The share is how much of the last input's tick has passed.
    void Advance(TimePoint now, float share);
    // False too while the ground is arriving.
    bool IsSteering() const { return walls_ && own_.speed != 0 && !arriving_; }
    Spot Shown() const;
    const StepState& State() const { return state_; }
    float LastCorrection() const { return lastCorrection_; }

private:
    // With more than these unanswered, the character stands and waits.
    static constexpr std::size_t kMaxPending = 64;

    struct GameFunction {
        StepFunction step;
        std::function<PackedMessage()> makeInput;
    };
    struct PendingInput {
        Input input;
        std::string gameInput;
    };
    struct ArrivingGround {
        std::vector<Triangle> floors;
        std::vector<Ground::Ledge> ledges;
    };

    void Apply(const PendingInput& pending);

    const ClientOptions& options_;
    std::map<std::string, GameFunction> functions_;

    // Of this room.
    std::unique_ptr<WalkMap> walls_;
    std::unique_ptr<ArrivingGround> arriving_;
    std::shared_ptr<const Ground> ground_;
    std::string functionName_;
    float tickSeconds_ = 0;
    OwnState own_;
    std::deque<PendingInput> pending_;
    // After the last input, and before it.
    StepState state_;
    Spot spot_;
    Spot previous_;
    // What is added to the picture, so that a correction is no jump.
    Spot error_;
    bool wasSteering_ = false;
    float lastCorrection_ = 0;
    float share_ = 0;
    TimePoint advancedAt_;
};

}  // namespace tickroom::detail
