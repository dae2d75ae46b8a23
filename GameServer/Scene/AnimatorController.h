#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Scene/GameObject.h"
#include "GameServer/Scene/Resources/AnimationClip.h"

namespace tickroom {

// One state of an AnimatorController.
struct AnimatorState {
    std::string name;
    // It may be null, as suits a state of a monster's AI.
    std::shared_ptr<const AnimationClip> clip;
    // How fast the clip plays, from 0 to 100 times its own pace.
    float speed = 1;
    // All objects with this controller share these functions, so keep their state in the object and not in a capture.
    std::function<void(GameObject)> onEnter;
    std::function<void(GameObject)> onUpdate;
    std::function<void(GameObject)> onExit;
};

// A test of one parameter, which a transition may require.
struct AnimatorCondition {
    enum class Test { IsSet, IsClear, Above, Below, Equals };

    std::string parameter;
    Test test = Test::IsSet;
    float value = 0;
};

// Says when an Animator goes from one state to another.
struct AnimatorTransition {
    // If it is empty, the transition applies in every state but the one that it leads to.
    std::string from;
    std::string to;
    // All must hold. The triggers among them are cleared when the transition is taken.
    std::vector<AnimatorCondition> when;
    // The transition waits until the state has lasted this long.
    Duration after{};
    // The transition waits until the clip has played through once.
    bool afterClip = false;
};

// A state machine, for animation or for AI, that any number of Animators share. Add parameters and states before the
// transitions that name them. A name that is unknown, or added twice, throws Error.
class AnimatorController {
public:
    struct Parameter {
        std::string name;
        float initial;
        bool isTrigger;
    };

    // A transition with its names looked up.
    struct Edge {
        AnimatorTransition transition;
        std::optional<std::uint32_t> from;
        std::uint32_t to;
        std::vector<std::uint32_t> parameters;
    };

    explicit AnimatorController(std::string name) : name_(std::move(name)) {}

    // Adds a number. As a flag, it counts as set unless it is 0.
    AnimatorController& AddParameter(std::string name, float initial = 0);
    // Adds a flag that stays set until a transition uses it.
    AnimatorController& AddTrigger(std::string name);
    // An Animator begins in the first state that was added.
    AnimatorController& AddState(AnimatorState state);
    // An Animator takes the first transition that applies, and at most one in a tick.
    AnimatorController& AddTransition(AnimatorTransition transition);

    const std::string& Name() const { return name_; }
    const std::vector<Parameter>& Parameters() const { return parameters_; }
    const std::vector<AnimatorState>& States() const { return states_; }
    const std::vector<Edge>& Edges() const { return edges_; }
    std::uint32_t ParameterIndex(std::string_view name) const;
    std::uint32_t StateIndex(std::string_view name) const;

private:
    AnimatorController& Add(Parameter parameter);

    std::string name_;
    std::vector<Parameter> parameters_;
    std::vector<AnimatorState> states_;
    std::vector<Edge> edges_;
};

}  // namespace tickroom
