#include "GameServer/Console/SceneJson.h"

#include <fmt/format.h>
#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <typeinfo>
#include <utility>
#include <vector>

#include "GameServer/Console/SavedJson.h"
#include "GameServer/Ecs/HeldValues.h"
#include "GameServer/Scene/ObjectRecord.h"
#include "Protocol/Result.h"

namespace tickroom::detail {
namespace {

// A live room waits while its object is read, and the page asks again for as long as the object is selected.
constexpr std::size_t kMostValuesOfAPart = 2000;
constexpr std::size_t kAllValues = std::numeric_limits<std::size_t>::max();

Entity ParseEntity(const std::string& id) {
    const std::size_t mark = id.find('v');
    Entity entity;
    if (mark == std::string::npos) return entity;
    std::from_chars(id.data(), id.data() + mark, entity.slot);
    std::from_chars(id.data() + mark + 1, id.data() + id.size(), entity.generation);
    return entity;
}

ConsoleJson FieldAsJson(const UntypedField& field, const void* component) {
    if (field.text) return field.text(component);
    if (field.entity) return ExactJson(field.entity(component));
    if (field.number) return ExactJson(field.number(component));
    const std::uint64_t bits = field.bits(component);
    return field.description.isUnsigned ? ExactJson(bits) : ExactJson(static_cast<std::int64_t>(bits));
}

// What is saved, and then what clients get besides. Null for a type of which neither is known.
ConsoleJson ValuesOf(const HeldValue& held, const ReplicationSchema& schema, std::size_t maxValues) {
    const ReplicatedNames names(schema, *held.type, held.value);
    ConsoleJson values;
    if (held.saved)
        values = SavedAsJson(held.saved->name, &names, maxValues,
                             [&](SaveWriter& out) { held.saved->save(held.value, out); });
    for (const UntypedField* field : names.Fields()) {
        if (!values.contains(field->description.name))
            values[field->description.name] = FieldAsJson(*field, held.value);
    }
    return values;
}

// A game's function that throws costs only its own values.
template <typename Read>
ConsoleJson DescribePart(const std::string& name, const char* kind, bool isEnabled, const Read& read) {
    ConsoleJson part{{"name", name}, {"kind", kind}, {"enabled", isEnabled}};
    try {
        part["values"] = read();
    } catch (...) {
        part["values"] = {{"reading it threw", CurrentExceptionText()}};
    }
    return part;
}

bool IsEnabled(const ObjectRecord* record, const std::type_info& type) {
    return !record || std::ranges::none_of(record->attachments, [&](const std::unique_ptr<Attachment>& attachment) {
        return !attachment->gone && !attachment->enabled && *attachment->type == type;
    });
}

ConsoleJson PartsOf(Scene& scene, const ReplicationSchema& schema, Entity entity, const ObjectRecord* record,
                    std::size_t maxValues) {
    std::vector<ConsoleJson> parts;
    for (const HeldValue& held : ComponentsOf(scene.GetWorld(), scene.Registry().Types(), entity)) {
        const std::string name = held.saved ? held.saved->name : TypeName(*held.type->info);
        // These two say what "enabled" and the object's own fields say already.
        if (held.type == ComponentTypeOf<ObjectLink>() || name.find("Disabled<") != std::string::npos) continue;
        parts.push_back(DescribePart(name, "component", IsEnabled(record, *held.type->info),
                                     [&] { return ValuesOf(held, schema, maxValues); }));
    }
    // The game's own come first.
    std::ranges::sort(parts, {}, [](const ConsoleJson& part) {
        const auto name = part["name"].get<std::string>();
        return std::pair(name.starts_with("tickroom."), name);
    });
    if (!record) return parts;
    for (const auto& entry : record->scripts) {
        const std::string& name = scene.Registry().TypeOf(*entry.first).name;
        parts.push_back(DescribePart(name, "script", entry.second->enabled, [&] {
            return SavedAsJson(name, nullptr, maxValues, [&](SaveWriter& out) { entry.first->Save(out); });
        }));
    }
    return parts;
}

ConsoleJson EntityAsJson(Scene& scene, const ReplicationSchema& schema, Entity entity, std::size_t maxValues) {
    const auto* link = scene.GetWorld().TryGet<const ObjectLink>(entity);
    const ObjectRecord none;
    const ObjectRecord& record = link ? *link->record : none;
    ConsoleJson children = ConsoleJson::array();
    for (const ObjectRecord* child : record.children) children.push_back(ToString(child->entity));
    return {{"id", ToString(entity)},
            {"name", record.name},
            {"tag", record.tag},
            {"active", record.active},
            {"parent", ExactJson(record.parent ? record.parent->entity : Entity())},
            {"children", std::move(children)},
            {"components", PartsOf(scene, schema, entity, link ? &record : nullptr, maxValues)}};
}

}  // namespace

ConsoleJson ObjectAsJson(Scene& scene, const ReplicationSchema& schema, const std::string& id) {
    const Entity entity = ParseEntity(id);
    if (!scene.GetWorld().IsAlive(entity)) throw Failure("the room has no such object now", Reason::NotFound);
    return EntityAsJson(scene, schema, entity, kMostValuesOfAPart);
}

ConsoleJson SceneAsJson(Scene& scene, const ReplicationSchema& schema) {
    ConsoleJson singletons = ConsoleJson::object();
    for (const HeldValue& held : SavedSingletonsOf(scene.GetWorld(), scene.Registry().Types()))
        singletons[held.saved->name] = ValuesOf(held, schema, kAllValues);
    std::vector<Entity> entities = scene.GetWorld().Entities();
    std::ranges::sort(entities);
    ConsoleJson objects = ConsoleJson::array();
    for (const Entity entity : entities) objects.push_back(EntityAsJson(scene, schema, entity, kAllValues));
    return {{"tick", scene.Time().tick}, {"singletons", std::move(singletons)}, {"objects", std::move(objects)}};
}

}  // namespace tickroom::detail
