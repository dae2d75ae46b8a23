#include <cstddef>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "GameServer/Scene/Detail/SceneFormat.h"
#include "GameServer/Scene/Detail/SceneState.h"

namespace tickroom::detail {
namespace {

// It only reads, so a scene that is saved goes on exactly as one that is not.
class SceneSaver {
public:
    explicit SceneSaver(SceneState& scene) : scene_(scene), physics_(scene.physics.AsLastSynced()) {
        for (const Attachment* script : scene.attachments.Scripts())
            order_.emplace(script, static_cast<std::uint32_t>(order_.size()));
    }

    std::vector<std::byte> Save() {
        out_.Write(kSceneVersion, ConstBytes(scene_.world.Save()), scene_.owedToFixedSteps, scene_.loadedName,
                   scene_.nameToLoad, scene_.started, physics_.Settings().gravity);
        WriteList(scene_.objects.All(), [&](const ObjectRecord* record) { WriteObject(*record); });
        WriteList(scene_.invoker.All(), [&](const auto& entry) {
            const Invoker::Pending& call = entry.second;
            out_.Write(entry.first.first, call.owner->entity, call.function->name, call.period,
                       call.script ? order_.at(call.script) : 0);
        });
        WriteList(physics_.Contacts(), [&](const Contact& contact) {
            WriteCollider(contact.first);
            WriteCollider(contact.second);
            out_.Write(contact.isTrigger, contact.touch.point, contact.touch.normal, contact.touch.depth);
        });
        return {out_.Bytes().begin(), out_.Bytes().end()};
    }

private:
    template <typename List, typename WriteEntry>
    void WriteList(const List& list, WriteEntry writeEntry) {
        out_.Write(static_cast<std::uint32_t>(list.size()));
        for (const auto& entry : list) writeEntry(entry);
    }

    void WriteObject(const ObjectRecord& record) {
        out_.Write(record.entity, record.name, record.tag, record.activeSelf, record.active, record.kept,
                   record.doomed);
        WriteList(record.children, [&](const ObjectRecord* child) { out_.Write(child->entity); });
        present_.clear();
        for (const std::unique_ptr<Attachment>& attachment : record.attachments) {
            if (!attachment->gone) present_.push_back(attachment.get());
        }
        WriteList(present_, [&](const Attachment* attachment) { WriteAttachment(*attachment); });
    }

    void WriteAttachment(const Attachment& attachment) {
        out_.Write(attachment.script != nullptr, attachment.enabled, attachment.live, attachment.awake,
                   attachment.started);
        if (!attachment.script) {
            out_.Write(scene_.registry.NameOf(*attachment.ops));
            return;
        }
        const ScriptType& type = scene_.registry.TypeOf(*attachment.script);
        SaveWriter state;
        attachment.script->Save(state);
        out_.Write(type.name, order_.at(&attachment), type.version, ConstBytes(state.Bytes()));
        WriteList(attachment.contacts, [&](const auto& entry) {
            const Collision& collision = entry.second.collision;
            WriteCollider(collision.ownCollider);
            WriteCollider(collision.otherCollider);
            out_.Write(entry.second.isTrigger, collision.point, collision.normal, collision.depth);
        });
    }

    void WriteCollider(ColliderId id) {
        const Collider collider = physics_.Has(id) ? physics_.GetCollider(id) : Collider{.userData = Entity().ToBits()};
        out_.Write(Entity::FromBits(collider.userData), static_cast<std::uint8_t>(collider.shape.kind));
    }

    SceneState& scene_;
    const PhysicsWorld& physics_;
    std::unordered_map<const Attachment*, std::uint32_t> order_;
    std::vector<const Attachment*> present_;
    SaveWriter out_;
};

}  // namespace

std::vector<std::byte> SaveScene(SceneState& scene) {
    return SceneSaver(scene).Save();
}

}  // namespace tickroom::detail
