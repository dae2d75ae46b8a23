#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include "GameServer/Physics/WalkMap.h"

namespace tickroom {

// What a step function is given for one input of one avatar. The function moves the avatar by changing the spot.
struct Stride {
    Spot spot;

    // The direction and strength of the player's stick. Its length is at most 1.
    const Vec2 move;
    const float aimDegrees;
    const std::uint32_t buttons;
    const float seconds;
    const Character character;
    const WalkMap& map;

    // The default step, which follows the stick at the Character's speed.
    void Walk() { Slide(move * (character.speed * seconds)); }
    // Moves the spot, sliding along walls. See WalkMap::Move.
    void Slide(Vec2 displacement) { spot = map.Move(spot, displacement, character); }
};

// Component: the state of a game's own movement, as a serialised Protobuf message. A room whose type has a StepFunction
// gives one to each avatar. What a script sets here reaches the player's client with the next snapshot.
struct StepState {
    template <typename State>
    State Get() const {
        State state;
        return state.ParseFromString(bytes) ? state : State();
    }
    template <typename State>
    void Set(const State& state) {
        bytes = state.SerializeAsString();
    }

    std::string bytes;
};

// How inputs move an avatar. The server and the client run the same function: the client at once, and again for each
// input that the server has yet to acknowledge. So it must depend on its arguments alone.
//
//     void Sprint(Stride& stride, const SprintInput& input, SprintState& state);
//     town.step = StepFunction(Sprint);
class StepFunction {
public:
    static constexpr std::size_t kMaxInputBytes = 256;
    static constexpr std::size_t kMaxStateBytes = 1024;

    // Plain walking.
    StepFunction() = default;

    // Both types are Protobuf messages. The input is empty if the client has sent none, or one that does not parse.
    template <typename GameInput, typename State>
    explicit StepFunction(void (*step)(Stride&, const GameInput&, State&))
        : name_(State().GetTypeName()), step_([step](Stride& stride, const std::string& bytes, StepState& saved) {
              GameInput input;
              if (!input.ParseFromString(bytes)) input.Clear();
              State state = saved.Get<State>();
              step(stride, input, state);
              saved.Set(state);
          }) {}

    // The same for a language without Protobuf's C++ classes. The name is the full name of the state's message.
    StepFunction(std::string stateName, std::function<void(Stride&, const std::string& input, StepState&)> step)
        : name_(std::move(stateName)), step_(std::move(step)) {}

    // The name of the state's message, by which a client knows which function a room has. It is empty for plain
    // walking.
    const std::string& Name() const { return name_; }

    // Runs the function for one input. Throws what the function throws, and Error for a spot out of range or a state
    // over kMaxStateBytes. The state is then as it was.
    void Step(Stride& stride, const std::string& input, StepState& state) const;

private:
    std::string name_;
    std::function<void(Stride&, const std::string& input, StepState&)> step_;
};

namespace detail {

// These turn the integers of an input into a Stride's values, with the same bits at both ends.
Vec2 MoveOf(std::int32_t thousandthsX, std::int32_t thousandthsY);
float AimOf(std::uint32_t hundredthsOfADegree);

}  // namespace detail
}  // namespace tickroom
