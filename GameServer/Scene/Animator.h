#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "GameServer/Ecs/SaveReader.h"
#include "GameServer/Scene/AnimatorController.h"

namespace tickroom {

namespace detail {
class AnimatorRunner;
}

// Component: one object's place in a state machine. The scene advances it after Update. The server owns the state;
// clients draw the sprite.
class Animator {
public:
    // Get the controller from SceneRegistry::GetAnimator. It must outlive the Animator.
    explicit Animator(const AnimatorController& controller);

    // These set and read the controller's parameters for this object. An unknown name throws Error.
    void Set(std::string_view parameter, float value) { parameters_[controller_->ParameterIndex(parameter)] = value; }
    void SetFlag(std::string_view parameter, bool value) { Set(parameter, value ? 1 : 0); }
    void Trigger(std::string_view parameter) { Set(parameter, 1); }
    float Get(std::string_view parameter) const { return parameters_[controller_->ParameterIndex(parameter)]; }

    // Goes to the state at the next advance, whatever the transitions say. If it is the current state, it starts again.
    void Play(std::string_view state) { requested_ = controller_->StateIndex(state); }

    const AnimatorState& State() const { return controller_->States()[state_]; }
    Duration TimeInState() const { return timeInState_; }
    std::uint32_t Frame() const { return frame_; }
    // The sprite of the current frame, or 0 in a state without a clip.
    std::uint32_t Sprite() const { return State().clip ? State().clip->frames[frame_].sprite : 0; }
    // Whether the clip has played through once. A state without a clip has finished at once.
    bool HasFinished() const { return finished_; }

private:
    friend class detail::AnimatorRunner;
    friend class SceneRegistry;

    static constexpr std::uint32_t kNoState = 0xFFFF'FFFF;

    void Begin(std::uint32_t state);
    void Pass(Duration delta);
    // False, and no change, if there would be more to do than to let the time pass.
    bool TryAdvanceQuietly(Duration delta);
    bool Applies(const AnimatorController::Edge& edge) const;
    // Goes on to the next frame if its time has come.
    bool NextFrame();
    // Where to go, if anywhere. It uses up the request or the triggers.
    std::optional<std::uint32_t> TakeTransition();

    // After the controller's name. States and parameters go by name, so that a controller can gain more.
    void Save(SaveWriter& out) const;
    void Load(SaveReader& in);

    const AnimatorController* controller_;
    std::vector<float> parameters_;
    std::uint32_t state_ = 0;
    std::uint32_t requested_ = kNoState;
    std::uint32_t frame_ = 0;
    bool entered_ = false;
    bool finished_ = false;
    Duration timeInState_{};
    Duration timeInFrame_{};
};

}  // namespace tickroom
