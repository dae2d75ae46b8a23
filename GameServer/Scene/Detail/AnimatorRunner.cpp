#include "GameServer/Scene/Detail/AnimatorRunner.h"

#include "GameServer/Scene/Detail/SceneState.h"

namespace tickroom::detail {

AnimatorRunner::AnimatorRunner(SceneState& scene) : scene_(scene), animated_(scene.world) {}

void AnimatorRunner::Advance(Duration delta) {
    records_.clear();
    // Most ticks of most animators call none of the user's code, and those are done on the spot.
    animated_.Each([&](const ObjectLink& link, Animator& animator) {
        if (!animator.TryAdvanceQuietly(delta)) records_.push_back(link.record.get());
    });
    for (ObjectRecord* record : records_) {
        try {
            scene_.attachments.Nest([&] { Advance(*record, delta); });
        } catch (...) {
            scene_.attachments.Blame(*record, Attachments::Find(*record, typeid(Animator)), "a state",
                                     CurrentExceptionText());
        }
    }
}

void AnimatorRunner::Advance(ObjectRecord& record, Duration delta) {
    Animator* animator = Running(record);
    if (animator && !animator->entered_) {
        const std::uint32_t requested = std::exchange(animator->requested_, Animator::kNoState);
        Enter(record, requested == Animator::kNoState ? 0 : requested);
    } else if (animator) {
        animator->Pass(delta);
    }

    for (int frames = 1; Running(record) && Running(record)->NextFrame(); ++frames) {
        if (frames == kMaxFramesPerTick) Running(record)->timeInFrame_ = Duration::zero();
        AnnounceFrame(record);
    }
    Call(record, &AnimatorState::onUpdate);

    animator = Running(record);
    if (const std::optional<std::uint32_t> next = animator ? animator->TakeTransition() : std::nullopt) {
        const AnimatorController* controller = animator->controller_;
        Call(record, &AnimatorState::onExit);
        animator = scene_.world.TryGet<Animator>(record.entity);
        if (!animator || animator->controller_ != controller) return;
        if (Running(record)) {
            Enter(record, *next);
        } else {
            // The exit has switched it off. It enters when it runs again.
            animator->requested_ = *next;
            animator->entered_ = false;
        }
    }
}

void AnimatorRunner::Enter(ObjectRecord& record, std::uint32_t state) {
    Running(record)->Begin(state);
    Call(record, &AnimatorState::onEnter);
    AnnounceFrame(record);
}

void AnimatorRunner::AnnounceFrame(ObjectRecord& record) {
    const Animator* animator = Running(record);
    if (!animator || !animator->State().clip) return;
    const std::string& event = animator->State().clip->frames[animator->Frame()].event;
    if (!event.empty()) scene_.attachments.DeliverAnimationEvent(record, event);
}

void AnimatorRunner::Call(ObjectRecord& record, ObjectFunction AnimatorState::*hook) {
    const Animator* animator = Running(record);
    if (animator && animator->State().*hook) (animator->State().*hook)(scene_.HandleOf(record));
}

Animator* AnimatorRunner::Running(const ObjectRecord& record) const {
    return !record.doomed && animated_.Contains(record.entity) ? &scene_.world.Get<Animator>(record.entity) : nullptr;
}

}  // namespace tickroom::detail
