#include "GameServer/Ecs/Schedule.h"

#include <fmt/core.h>

#include <algorithm>

#include "GameServer/Ecs/Detail/CommandFlusher.h"
#include "GameServer/Ecs/Detail/Storage.h"
#include "GameServer/Ecs/World.h"
#include "ServerCore/Base/Error.h"

namespace tickroom {
namespace {

// Call it only inside a catch block.
void NoteFailure(std::string& failures, const std::string& culprit) {
    failures += fmt::format("{}{} failed: {}", failures.empty() ? "" : "; ", culprit, CurrentExceptionText());
}

class RaisedFlag {
public:
    explicit RaisedFlag(bool& flag) : flag_(flag) { flag_ = true; }
    ~RaisedFlag() { flag_ = false; }
    RaisedFlag(const RaisedFlag&) = delete;
    RaisedFlag& operator=(const RaisedFlag&) = delete;

private:
    bool& flag_;
};

}  // namespace

Schedule::Schedule(World& world)
    : world_(world), flusher_(std::make_unique<detail::CommandFlusher>(detail::StorageOf(world))) {}

Schedule::~Schedule() = default;

void Schedule::Run() {
    if (running_) throw Error("a schedule cannot be run from one of its own systems");
    detail::StorageOf(world_).RequireUnlocked("run a schedule");
    const RaisedFlag running(running_);
    AdmitNewcomers();

    std::string failures;
    for (auto begin = entries_.begin(); begin != entries_.end();) {
        const int layer = begin->options.layer;
        const auto end =
            std::find_if(begin, entries_.end(), [layer](const Entry& entry) { return entry.options.layer != layer; });
        RunLayer({begin, end}, failures);
        begin = end;
    }
    if (!failures.empty()) throw Error(failures);
}

void Schedule::Adopt(Entry entry) {
    const std::string& name = entry.options.name;
    if (name.empty()) throw Error("a system needs a name");
    const auto sameName = [&](const Entry& other) { return other.options.name == name; };
    if (std::any_of(entries_.begin(), entries_.end(), sameName) ||
        std::any_of(newcomers_.begin(), newcomers_.end(), sameName)) {
        throw Error(fmt::format("the schedule already has a system named '{}'", name));
    }
    if (entries_.size() + newcomers_.size() == ecs_limits::kSystems) {
        throw Error(fmt::format("cannot add '{}': a schedule has at most {} systems", name, ecs_limits::kSystems));
    }
    newcomers_.push_back(std::move(entry));
}

void Schedule::AdmitNewcomers() {
    const auto runsBefore = [](const Entry& left, const Entry& right) {
        return std::pair(left.options.layer, left.options.priority) <
               std::pair(right.options.layer, right.options.priority);
    };
    entries_.reserve(entries_.size() + newcomers_.size());
    for (Entry& entry : newcomers_) {
        const auto place = std::upper_bound(entries_.begin(), entries_.end(), entry, runsBefore);
        entries_.insert(place, std::move(entry));
    }
    newcomers_.clear();
}

void Schedule::RunLayer(std::span<Entry> layer, std::string& failures) {
    layerBuffers_.clear();
    for (Entry& entry : layer) {
        const std::unique_ptr<Commands>& commands = entry.access->commands_;
        try {
            RunSystem(entry);
        } catch (...) {
            if (commands) commands->buffer_->Discard();
            NoteFailure(failures, fmt::format("system '{}'", entry.options.name));
        }
        if (commands) layerBuffers_.push_back(commands->buffer_.get());
    }
    try {
        flusher_->Flush(layerBuffers_);
    } catch (...) {
        NoteFailure(failures, fmt::format("the flush of layer {}", layer.front().options.layer));
    }
}

void Schedule::RunSystem(Entry& entry) {
    if (entry.access->usesWorld_) {
        entry.system->Run();
        return;
    }
    // Its declared access would mean nothing if it could change the structure through a captured World.
    const detail::StorageLock lock(detail::StorageOf(world_));
    entry.system->Run();
}

}  // namespace tickroom
