#include "GameServer/Replication/FrameRecorder.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "Protocol/SnapshotWriter.h"
#include "ServerCore/Base/Prefetch.h"
#include "ServerCore/Base/Text.h"

namespace tickroom::detail {
namespace {

constexpr std::size_t kPrefetchedThings = 4;

float WithinOneTurn(float degrees) {
    return degrees >= 0 && degrees < 360 ? degrees : degrees - 360 * std::floor(degrees / 360);
}

void PrefetchLists(const TickFrame::Thing& thing) {
    Prefetch(thing.values.numbers.data());
    Prefetch(thing.values.texts.data());
    Prefetch(thing.numbersBefore.data());
    Prefetch(thing.components.data());
    Prefetch(thing.componentsBefore.data());
    Prefetch(thing.history.NextState());
}

}  // namespace

void TickFrame::Values::Restart() {
    numbers.clear();
    textCount = textBytes = 0;
    textsChanged = false;
}

void TickFrame::Values::AddText(std::string_view text) {
    if (textCount == texts.size()) texts.emplace_back();
    std::string& kept = texts[textCount++];
    const std::size_t room =
        std::min(ReplicationSchema::kMaxTextBytes, ReplicationSchema::kMaxTextBytesTogether - textBytes);
    if (kept != text || kept.size() > room) {
        std::string fitted = FitUtf8(text, room);
        textsChanged |= fitted != kept;
        kept = std::move(fitted);
    }
    textBytes += kept.size();
}

FrameRecorder::FrameRecorder(const Environment& env, Scene& scene, const ReplicationSchema& schema)
    : scene_(scene),
      schema_(schema),
      objects_(scene.GetWorld()),
      fields_(env, frame_),
      rows_(env, scene.GetWorld(), schema, fields_, frame_, frame_.rows_) {
    for (const ReplicatedType& type : schema.Components()) {
        componentSources_.push_back(type.open ? type.open(scene.GetWorld()) : nullptr);
    }
    for (const ReplicatedType& type : schema.Events()) eventSources_.push_back(type.open(scene.GetWorld()));
}

// Reading everything costs a few nanoseconds a field, and unlike change detection it also sees what was removed.
void FrameRecorder::Record(Forms forms) {
    ++frame_.number_;
    frame_.tick_ = static_cast<std::uint32_t>(scene_.Time().tick);
    for (const std::uint32_t id : justGone_) {
        frame_.ids_.erase(std::exchange(frame_.things_[id].entity, {}).ToBits());
        freeIds_.push(id);
    }
    idsChanged_ = !justGone_.empty();
    justGone_.clear();

    ReadObjects();
    ReadComponents();
    frame_.deltas_.clear();
    for (std::uint32_t id = 1; id < frame_.things_.size(); ++id) Compare(id, forms);
    if (!frame_.hasOnlyDeltas_) frame_.lastUpset_ = frame_.number_;
    frame_.busyNumbers_ = busyNumbers_.Mask();
    rows_.Record(justGone_, idsChanged_);
    ReadEvents();
}

void FrameRecorder::ReadObjects() {
    const ReplicatedType& type = schema_.Components()[0];
    const auto quantise = [&](std::size_t field, float value) {
        return fields_.Quantise(type, type.fields[field], value);
    };
    frame_.living_ = 0;
    frame_.hasOnlyDeltas_ = true;
    objects_.Each([&](Entity entity, const Networked& networked, const Transform& local, const ObjectLink* link) {
        const std::uint32_t id = Admit(entity, networked);
        // Ids mostly follow the order of the query.
        if (id + kPrefetchedThings < frame_.things_.size()) PrefetchLists(frame_.things_[id + kPrefetchedThings]);
        const Transform at = link && link->isInFamily ? scene_.ObjectOf(entity).WorldTransform() : local;
        TickFrame::Status& status = frame_.statuses_[id];
        status.position = IsFinite(at.position) ? at.position : Vec2{};
        status.isEverywhere = networked.isEverywhere;
        status.isRestricted = networked.onlyFor || networked.asksCanSee;
        frame_.hasOnlyDeltas_ &= !status.isRestricted;
        const Bounds point{status.position, status.position};
        frame_.extent_ = frame_.living_ == 0 ? point : frame_.extent_.Joined(point);

        TickFrame::Thing& thing = frame_.things_[id];
        thing.seenAt = frame_.number_;
        thing.components.swap(thing.componentsBefore);
        thing.components.assign(1, 0);
        thing.values.numbers.swap(thing.numbersBefore);
        thing.values.Restart();
        thing.values.numbers = {quantise(0, at.position.x), quantise(1, at.position.y),
                                quantise(2, WithinOneTurn(at.rotationDegrees)), quantise(3, at.height)};
        thing.values.AddText(networked.kind);
        ++frame_.living_;
    });
}

void FrameRecorder::ReadComponents() {
    for (std::uint32_t index = 1; index < componentSources_.size(); ++index) {
        componentSources_[index]([this, index](const Networked* networked, const void* value) {
            TickFrame::Thing& thing = frame_.things_[networked->cachedId];
            if (thing.seenAt != frame_.number_) return;
            thing.components.push_back(index);
            fields_.Read(schema_.Components()[index], value, thing.values);
        });
    }
}

std::uint32_t FrameRecorder::Admit(Entity entity, const Networked& networked) {
    std::uint32_t& id = networked.cachedId;
    if (id < frame_.things_.size() && frame_.things_[id].entity == entity) return id;
    // The component may have been replaced.
    id = frame_.IdOf(entity);
    if (id != 0) return id;

    if (freeIds_.empty()) {
        freeIds_.push(static_cast<std::uint32_t>(frame_.things_.size()));
        frame_.things_.emplace_back();
        frame_.statuses_.emplace_back();
    }
    id = freeIds_.top();
    freeIds_.pop();
    idsChanged_ = true;
    frame_.ids_[entity.ToBits()] = id;
    frame_.things_[id].entity = entity;
    frame_.statuses_[id].bornAt = frame_.things_[id].bornAt = frame_.number_;
    return id;
}

void FrameRecorder::Compare(std::uint32_t id, Forms forms) {
    TickFrame::Thing& thing = frame_.things_[id];
    TickFrame::Status& status = frame_.statuses_[id];
    if (thing.seenAt != frame_.number_) {
        if (status.bornAt == TickFrame::kNever) return;
        status.bornAt = TickFrame::kNever;
        justGone_.push_back(id);
        frame_.hasOnlyDeltas_ = false;
        return;
    }
    if (status.bornAt == frame_.number_ || thing.values.textsChanged || thing.components != thing.componentsBefore ||
        thing.values.numbers.size() != thing.numbersBefore.size()) {
        status.reshapedAt = frame_.number_;
        frame_.hasOnlyDeltas_ = false;
    } else if (thing.values.numbers != thing.numbersBefore) {
        status.deltasStart = static_cast<std::uint32_t>(frame_.deltas_.size());
        if (forms.plain) AppendDeltas(frame_.deltas_, id, thing.numbersBefore, thing.values.numbers);
        status.deltasBytes = static_cast<std::uint16_t>(frame_.deltas_.size() - status.deltasStart);
        if (forms.packed) {
            thing.history.NoteChange(frame_.number_, thing.numbersBefore);
            busyNumbers_.Note(thing.numbersBefore, thing.values.numbers);
        }
    } else {
        return;
    }
    status.changedAt = frame_.number_;
}

void FrameRecorder::ReadEvents() {
    frame_.events_.clear();
    frame_.eventPackets_.clear();
    for (std::uint32_t index = 0; index < eventSources_.size(); ++index) {
        eventSources_[index]([this, index](const Networked*, const void* value) {
            const ReplicatedType& type = schema_.Events()[index];
            TickFrame::Event event{type.about ? frame_.IdOf(type.about(value)) : 0, type.to ? type.to(value) : Entity{},
                                   frame_.eventPackets_.size()};
            if ((type.about && event.about == 0) || (type.to && !event.to)) return;
            eventValues_.Restart();
            fields_.Read(type, value, eventValues_);
            AppendEvent(frame_.eventPackets_, index, eventValues_.numbers, eventValues_.Texts());
            event.sizeBytes = frame_.eventPackets_.size() - event.start;
            frame_.events_.push_back(event);
        });
    }
}

}  // namespace tickroom::detail
