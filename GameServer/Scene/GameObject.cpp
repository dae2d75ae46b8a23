#include "GameServer/Scene/GameObject.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <typeinfo>
#include <utility>
#include <vector>

#include "GameServer/Scene/Detail/SceneState.h"

namespace tickroom {

using detail::Attachment;
using detail::Attachments;
using detail::ObjectRecord;

bool GameObject::IsValid() const {
    return state_ && state_->objects.Find(entity_);
}

ObjectRecord& GameObject::Record() const {
    if (ObjectRecord* record = state_ ? state_->objects.Find(entity_) : nullptr) return *record;
    throw Error(entity_ ? fmt::format("the game object {} has been destroyed", ToString(entity_))
                        : "there is no game object");
}

Scene& GameObject::GetScene() const {
    Record();
    return state_->scene;
}

const std::string& GameObject::Name() const {
    return Record().name;
}

void GameObject::SetName(std::string name) const {
    Record().name = std::move(name);
}

const std::string& GameObject::Tag() const {
    return Record().tag;
}

void GameObject::SetTag(std::string tag) const {
    Record().tag = std::move(tag);
}

void GameObject::Destroy() const {
    if (IsValid()) state_->objects.Doom(Record());
}

void GameObject::KeepOnLoad() const {
    if (Record().parent) throw Error(fmt::format("'{}' has a parent; only a root object can be kept", Name()));
    Record().kept = true;
}

void GameObject::SetActive(bool active) const {
    Record().activeSelf = active;
    state_->objects.RefreshActive(Record());
}

bool GameObject::IsActive() const {
    return Record().active;
}

bool GameObject::IsActiveSelf() const {
    return Record().activeSelf;
}

void GameObject::SetParent(GameObject parent) const {
    ObjectRecord& record = Record();
    if (parent.entity_ && parent.state_ != state_) throw Error("a parent must be in the same scene");
    state_->objects.SetParent(record, parent.entity_ ? &parent.Record() : nullptr);
}

GameObject GameObject::Parent() const {
    const ObjectRecord* parent = Record().parent;
    return parent ? state_->HandleOf(*parent) : GameObject();
}

std::vector<GameObject> GameObject::Children() const {
    std::vector<GameObject> children;
    for (const ObjectRecord* child : Record().children) children.push_back(state_->HandleOf(*child));
    return children;
}

Transform GameObject::WorldTransform() const {
    const auto* link = state_ ? state_->world.TryGet<const detail::ObjectLink>(entity_) : nullptr;
    if (link && !link->isInFamily) return state_->world.Get<const Transform>(entity_);
    const ObjectRecord& record = Record();
    return state_->objects.WorldTransform(record);
}

void GameObject::SetPosition(Vec2 position) const {
    RequireValid(position, "a position");
    ObjectRecord& record = Record();
    state_->objects.SetWorldPosition(record, position);
    state_->physics.NoteMoved(record);
}

Slide GameObject::MoveAndSlide(Vec2 displacement) const {
    ObjectRecord& record = Record();
    return state_->physics.MoveAndSlide(record, displacement);
}

void GameObject::InvokeFor(Script* asker, std::string_view function, Duration delay,
                           std::optional<Duration> period) const {
    if (period && period <= Duration::zero())
        throw Error(fmt::format("repeating '{}' needs a period above zero", function));
    ObjectRecord& record = Record();
    state_->invoker.Add(record, asker, function, delay, period.value_or(Duration::zero()));
}

void GameObject::CancelInvokeFor(Script* asker, std::string_view function) const {
    ObjectRecord& record = Record();
    state_->invoker.Cancel(record, asker, function);
}

bool GameObject::IsInvoking(std::string_view function) const {
    const ObjectRecord& record = Record();
    return state_->invoker.Has(record, function);
}

World* GameObject::TryGetWorld() const {
    return state_ ? &state_->world : nullptr;
}

World& GameObject::WorldToAdd(const std::type_info& type) const {
    if (Attachments::Find(Record(), type) || type == typeid(Transform)) {
        throw Error(fmt::format("'{}' already has a {}", Name(), TypeName(type)));
    }
    return state_->world;
}

void GameObject::Attach(const detail::ComponentOps& ops) const {
    state_->attachments.Add(Record(), ops);
}

void GameObject::Attach(std::unique_ptr<Script> script) const {
    const Script& added = *script;
    WorldToAdd(typeid(added));
    state_->attachments.Add(Record(), std::move(script));
}

bool GameObject::Detach(const std::type_info& type) const {
    state_->attachments.Remove(AttachmentOf(type));
    return true;
}

Script* GameObject::FindScript(bool (*matches)(Script&)) const {
    const ObjectRecord* record = state_ ? state_->objects.Find(entity_) : nullptr;
    const Attachment* found = record ? Attachments::FindScript(*record, matches) : nullptr;
    return found ? found->script.get() : nullptr;
}

void GameObject::FindNearestFor(Script& asker, const Search& search, std::function<void(GameObject)> answer) const {
    for (const auto& [script, attachment] : Record().scripts) {
        if (script != &asker) continue;
        state_->searcher.Add(*attachment, search, std::move(answer));
        return;
    }
}

void GameObject::NoteMoved() const {
    if (ObjectRecord* record = state_->objects.Find(entity_)) state_->physics.NoteMoved(*record);
}

Attachment& GameObject::AttachmentOf(const std::type_info& type) const {
    if (Attachment* attachment = Attachments::Find(Record(), type)) return *attachment;
    throw Error(fmt::format("the {} of '{}' was not added with GameObject::Add", TypeName(type), Name()));
}

void GameObject::SetEnabled(const std::type_info& type, bool enabled) const {
    state_->attachments.SetEnabled(AttachmentOf(type), enabled);
}

bool GameObject::IsEnabled(const std::type_info& type) const {
    const Attachment* attachment = Attachments::Find(Record(), type);
    return !attachment || attachment->enabled;
}

void GameObject::ThrowMissing(const std::type_info& type) const {
    throw Error(fmt::format("'{}' has no {}", Name(), TypeName(type)));
}

}  // namespace tickroom
