#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "GameServer/Scene/Detail/SceneFormat.h"
#include "GameServer/Scene/Detail/SceneState.h"

namespace tickroom::detail {
namespace {

void Require(bool condition, const char* fault) {
    if (!condition) throw Error(fmt::format("the saved scene is damaged: {}", fault));
}

// Puts everything back as it was, and runs no hook.
class SceneRestorer {
public:
    SceneRestorer(SceneState& scene, ConstBytes save) : scene_(scene), in_(save) {}

    void Restore() {
        if (const auto version = in_.Read<std::uint32_t>(); version > kSceneVersion) {
            throw Error(
                fmt::format("the saved scene has version {}, and this program knows {}", version, kSceneVersion));
        }
        scene_.world.Load(in_.Read<ConstBytes>());
        in_.Read(scene_.owedToFixedSteps, scene_.loadedName, scene_.nameToLoad, scene_.started);
        scene_.scene.SetGravity(in_.Read<Vec2>());
        RequireBetween(scene_.time.scale, 0, 100, "the time scale");
        Require(IsTime(scene_.owedToFixedSteps) && IsTime(scene_.time.elapsed), "its time is out of range");

        for (std::size_t count = in_.ReadCount(); count > 0; --count) ReadObject();
        for (const auto& [parent, child] : families_) scene_.objects.Link(RecordOf(child), *parent);
        for (const auto& [place, script] : scripts_) scene_.attachments.Enlist(*script);
        for (ObjectRecord* record : doomed_) scene_.objects.Doom(*record);
        for (ObjectRecord* record : scene_.objects.All()) scene_.physics.SyncAlone(*record);
        for (const OpenContact& open : openContacts_) Reopen(open);
        for (std::size_t count = in_.ReadCount(); count > 0; --count) ReadInvoke();
        ReadContacts();
        Require(in_.AtEnd(), "it goes on after its end");

        // Last, so that a script finds the whole scene.
        for (auto& [script, state] : states_) script->Load(state);
    }

private:
    struct SavedContact {
        std::array<Entity, 2> objects;
        std::array<std::uint8_t, 2> kinds;
        bool isTrigger;
        Touch touch;
    };
    struct OpenContact {
        Attachment* script;
        SavedContact contact;
    };

    static bool IsTime(Duration time) { return time >= Duration::zero() && time <= 10 * Invoker::kLongest; }

    ObjectRecord& RecordOf(Entity entity) const {
        ObjectRecord* record = scene_.objects.Find(entity);
        Require(record != nullptr, "it refers to an object that it does not have");
        return *record;
    }

    void ReadObject() {
        const auto entity = in_.Read<Entity>();
        Require(scene_.world.Has<Transform>(entity) && !scene_.objects.Find(entity),
                "an object has no entity of its own");
        ObjectRecord& record = scene_.objects.Adopt(entity);
        in_.Read(record.name, record.tag, record.activeSelf, record.active, record.kept);
        Require(record.active != scene_.world.Has<Inactive>(entity), "an object is both active and not");
        if (in_.Read<bool>()) doomed_.push_back(&record);
        for (const Entity child : in_.Read<std::vector<Entity>>()) families_.emplace_back(&record, child);
        for (std::size_t count = in_.ReadCount(); count > 0; --count) ReadAttachment(record);
    }

    void ReadAttachment(ObjectRecord& record) {
        Attachment flags;
        const bool isScript = in_.Read<bool>();
        in_.Read(flags.enabled, flags.live, flags.awake, flags.started);
        const auto name = in_.Read<std::string>();
        Attachment& attachment = isScript ? scene_.attachments.Append(record, scene_.registry.MakeScript(name))
                                          : scene_.attachments.Append(record, scene_.registry.GetComponent(name));
        Require(Attachments::Find(record, *attachment.type) == &attachment, "an object has two of one type");
        std::tie(attachment.enabled, attachment.live, attachment.awake, attachment.started) =
            std::tie(flags.enabled, flags.live, flags.awake, flags.started);
        if (!isScript) {
            if (!attachment.enabled) attachment.ops->mark(scene_.world, record.entity, false);
            return;
        }
        Require(scripts_.emplace(in_.Read<std::uint32_t>(), &attachment).second, "two scripts have one place");
        const auto version = in_.Read<std::uint32_t>();
        if (version > scene_.registry.TypeOf(*attachment.script).version) {
            throw Error(fmt::format("the script '{}' was saved with version {}, which is newer than this program's",
                                    name, version));
        }
        states_.emplace_back(attachment.script.get(), SaveReader(in_.Read<ConstBytes>(), version));
        for (std::size_t count = in_.ReadCount(); count > 0; --count)
            openContacts_.push_back({&attachment, ReadContact()});
    }

    void ReadInvoke() {
        const auto due = in_.Read<Duration>();
        ObjectRecord& owner = RecordOf(in_.Read<Entity>());
        const Invokable& function = scene_.registry.GetFunction(in_.Read<std::string>());
        const auto period = in_.Read<Duration>();
        const auto found = scripts_.find(in_.Read<std::uint32_t>());
        Attachment* script = function.isOwner && found != scripts_.end() ? found->second : nullptr;
        Require(!function.isOwner || (script && script->owner == &owner && function.isOwner(*script->script)),
                "an invoke has lost its script");
        Require(IsTime(due) && IsTime(period), "an invoke's time is out of range");
        scene_.invoker.Insert(due, {&owner, script, &function, period});
    }

    SavedContact ReadContact() {
        SavedContact it{};
        in_.Read(it.objects[0], it.kinds[0], it.objects[1], it.kinds[1], it.isTrigger, it.touch.point, it.touch.normal,
                 it.touch.depth);
        return it;
    }

    // None if it has gone.
    ColliderId ColliderOf(const SavedContact& contact, int side) const {
        const ObjectRecord* record = scene_.objects.Find(contact.objects[side]);
        if (!record) return {};
        Require(contact.kinds[side] < record->Colliders().size(), "a collider is of an unknown kind");
        return record->Colliders()[contact.kinds[side]];
    }

    void Reopen(const OpenContact& open) const {
        const SavedContact& it = open.contact;
        const Collision collision{scene_.HandleOf(it.objects[1]),
                                  ColliderOf(it, 1),
                                  ColliderOf(it, 0),
                                  it.touch.point,
                                  it.touch.normal,
                                  it.touch.depth};
        if (collision.ownCollider && collision.otherCollider)
            open.script->contacts[{collision.ownCollider, collision.otherCollider}] = {collision, it.isTrigger};
    }

    void ReadContacts() {
        std::vector<Contact> contacts;
        for (std::size_t count = in_.ReadCount(); count > 0; --count) {
            const SavedContact it = ReadContact();
            if (ColliderOf(it, 0) && ColliderOf(it, 1))
                contacts.push_back({ColliderOf(it, 0), ColliderOf(it, 1), 0, 0, it.isTrigger, it.touch});
        }
        scene_.physics.Current().RestoreContacts(contacts);
    }

    SceneState& scene_;
    SaveReader in_;
    std::vector<std::pair<ObjectRecord*, Entity>> families_;
    std::vector<ObjectRecord*> doomed_;
    std::map<std::uint32_t, Attachment*> scripts_;
    std::vector<std::pair<Script*, SaveReader>> states_;
    std::vector<OpenContact> openContacts_;
};

}  // namespace

void RestoreScene(SceneState& scene, ConstBytes save) {
    SceneRestorer(scene, save).Restore();
}

}  // namespace tickroom::detail
