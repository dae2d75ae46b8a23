#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <typeinfo>
#include <vector>

#include "GameServer/Scene/ObjectRecord.h"
#include "GameServer/Scene/TickProfiler.h"
#include "ServerCore/Base/Error.h"

namespace tickroom::detail {

// Calls the hooks of scripts and components, in order and in pairs, whatever those hooks do meanwhile.
class Attachments {
public:
    // Of hooks that set off hooks, such as an Awake that instantiates. Beyond it a script fails, and the stack is
    // spared.
    static constexpr int kMaxNesting = 100;

    enum class Phase { FixedUpdate, Update, LateUpdate, SceneStart };

    Attachments(SceneState& scene, TickProfiler& profiler) : scene_(scene), profiler_(profiler) {}

    static Attachment* Find(const ObjectRecord& record, const std::type_info& type);
    static Attachment* FindScript(const ObjectRecord& record, bool (*matches)(Script&));

    void Add(ObjectRecord& record, const ComponentOps& ops);
    void Add(ObjectRecord& record, std::unique_ptr<Script> script);
    void SetEnabled(Attachment& attachment, bool enabled);
    void Remove(Attachment& attachment);

    // The steps of Add that run no hook, for a scene that is restored.
    Attachment& Append(ObjectRecord& record, const ComponentOps& ops);
    Attachment& Append(ObjectRecord& record, std::unique_ptr<Script> script);
    void Enlist(Attachment& script);
    const std::vector<Attachment*>& Scripts() const { return scripts_; }

    // After an object's activity has changed.
    void Refresh(ObjectRecord& record);
    // The destroy hooks of an object that is inactive for good.
    void End(ObjectRecord& record);
    // Frees what has been removed. No hook may be running, and the owners must still exist.
    void Sweep();

    void StartNewScripts();
    void RunPhase(Phase phase);
    void Deliver(ObjectRecord& record, ContactPhase phase, bool isTrigger, const Collision& collision);
    void CloseContacts(ObjectRecord& record, ColliderId own);
    void DeliverAnimationEvent(ObjectRecord& record, std::string_view name);

    // Runs the user's code. If it throws, that is logged and the culprit, if there is one, is disabled.
    template <typename Function>
    bool Guard(ObjectRecord& record, Attachment* culprit, std::string_view what, Function function) {
        try {
            const Script* script = culprit ? culprit->script.get() : nullptr;
            const TickProfiler::Scope timed(profiler_,
                                            {script ? Activity::Kind::Script : Activity::Kind::Function, what, script});
            Nest(function);
            return true;
        } catch (...) {
            Blame(record, culprit, what, CurrentExceptionText());
            return false;
        }
    }

    void Blame(ObjectRecord& record, Attachment* culprit, std::string_view what, const std::string& cause);

    // Runs the user's code, and lets it throw.
    template <typename Function>
    void Nest(const Function& function) {
        const Nesting nesting(depth_);
        function();
    }
    bool IsInHook() const { return depth_ > 0; }

private:
    struct Nesting {
        explicit Nesting(int& counter) : depth(counter) {
            if (depth == kMaxNesting) throw Error("hooks have set off hooks more than 100 deep");
            ++depth;
        }
        ~Nesting() { --depth; }
        int& depth;
    };

    void Refresh(Attachment& attachment);
    void End(Attachment& attachment);
    void Call(Attachment& attachment, void (Script::*hook)(), ObjectFunction UntypedHooks::*plainHook,
              const char* name);
    void CallContactHook(Attachment& attachment, ContactPhase phase, bool isTrigger, const Collision& collision);

    SceneState& scene_;
    TickProfiler& profiler_;
    std::vector<Attachment*> scripts_;  // Oldest first.
    std::array<std::vector<Attachment*>, 3> inPhase_;
    std::vector<Attachment*> unstarted_;
    std::vector<Attachment*> leavingScripts_;
    std::vector<ObjectRecord*> toSweep_;
    int depth_ = 0;
};

}  // namespace tickroom::detail
