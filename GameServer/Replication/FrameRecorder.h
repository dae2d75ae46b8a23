#pragma once

#include <cstdint>
#include <functional>
#include <queue>
#include <vector>

#include "GameServer/Replication/Detail/BusyNumbers.h"
#include "GameServer/Replication/Detail/FieldReader.h"
#include "GameServer/Replication/Detail/RowRecorder.h"
#include "GameServer/Replication/ReplicationSchema.h"
#include "GameServer/Replication/TickFrame.h"
#include "GameServer/Scene/ObjectRecord.h"
#include "GameServer/Scene/Scene.h"

namespace tickroom::detail {

// Reads a scene into a TickFrame after each tick, once for all clients. It belongs to its room's queue.
class FrameRecorder {
public:
    FrameRecorder(const Environment& env, Scene& scene, const ReplicationSchema& schema);
    // The readers refer to the frame.
    FrameRecorder(const FrameRecorder&) = delete;
    FrameRecorder& operator=(const FrameRecorder&) = delete;

    // Which forms of snapshot the frame is to serve. Each needs its own work for every thing that has changed.
    struct Forms {
        bool plain = false;
        bool packed = false;
    };

    // Overwrites the frame, which keeps its address and its memory. No encoder may be reading it.
    void Record(Forms forms);
    const TickFrame& Frame() const { return frame_; }

private:
    void ReadObjects();
    void ReadComponents();
    void ReadEvents();
    std::uint32_t Admit(Entity entity, const Networked& networked);
    void Compare(std::uint32_t id, Forms forms);

    Scene& scene_;
    const ReplicationSchema& schema_;
    Query<const Networked, const Transform, Optional<const ObjectLink>, Without<Inactive>, Without<Disabled<Networked>>>
        objects_;
    std::vector<ValueSource> componentSources_;
    std::vector<ValueSource> eventSources_;

    TickFrame frame_;
    FieldReader fields_;
    RowRecorder rows_;
    BusyNumbers busyNumbers_;
    // Whether an entity has gained or lost its id in this frame.
    bool idsChanged_ = false;
    std::vector<std::uint32_t> justGone_;
    // Lowest first, since those take fewer bytes.
    std::priority_queue<std::uint32_t, std::vector<std::uint32_t>, std::greater<>> freeIds_;
    TickFrame::Values eventValues_;
};

}  // namespace tickroom::detail
