#include "GameServer/Room/Detail/SceneDigest.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "GameServer/Ecs/HeldValues.h"
#include "GameServer/Ecs/WorldFormat.h"
#include "GameServer/Scene/ObjectRecord.h"

namespace tickroom::detail {
namespace {

constexpr std::size_t kMostObjectsNamed = 3;
// It stands among the types for what an object has besides its components and scripts.
constexpr std::string_view kObjectItself = "its name, tag, parent or activity";

// It is given the entity, or none for a singleton, the name of the type, and a hash of both and the value.
using PartVisitor = std::function<void(Entity, std::string_view type, std::uint64_t hash)>;

// An entity's parts come one after another.
void ForEachPart(Scene& scene, const PartVisitor& visit) {
    World& world = scene.GetWorld();
    SaveWriter out;
    const auto add = [&](Entity entity, std::string_view type, const auto& write) {
        out.Clear();
        out.Write(entity);
        write();
        visit(entity, type, HashBytes(out.Bytes()));
    };
    const auto addValues = [&](Entity entity, const std::vector<HeldValue>& values) {
        for (const HeldValue& held : values) add(entity, held.saved->name, [&] { held.saved->save(held.value, out); });
    };
    addValues({}, SavedSingletonsOf(world, scene.Registry().Types()));
    ForEachEntity(world, scene.Registry().Types(), [&](Entity entity, const std::vector<HeldValue>& components) {
        addValues(entity, components);
        const auto* link = world.TryGet<const ObjectLink>(entity);
        if (!link) return;
        const ObjectRecord& record = *link->record;
        add(entity, kObjectItself, [&] {
            out.Write(record.name, record.tag, record.parent ? record.parent->entity : Entity(), record.activeSelf);
        });
        for (const auto& entry : record.scripts) {
            add(entity, scene.Registry().TypeOf(*entry.first).name, [&] {
                out.Write(entry.second->enabled);
                entry.first->Save(out);
            });
        }
    });
}

// The digest, with the entity of each of its objects.
std::pair<SceneDigest, std::vector<Entity>> DigestWithEntities(Scene& scene) {
    std::unordered_map<std::string_view, std::uint64_t> byType;
    std::vector<std::pair<Entity, std::uint64_t>> byEntity;
    ForEachPart(scene, [&](Entity entity, std::string_view type, std::uint64_t hash) {
        byType[type] += hash;
        if (!entity) return;
        if (byEntity.empty() || byEntity.back().first != entity) byEntity.emplace_back(entity, 0);
        byEntity.back().second += hash;
    });
    std::ranges::sort(byEntity);

    std::pair<SceneDigest, std::vector<Entity>> result;
    for (const auto& [type, sum] : byType) result.first.types.emplace(type, static_cast<std::uint32_t>(sum));
    for (const auto& [entity, sum] : byEntity) {
        result.first.objects.push_back(static_cast<std::uint16_t>(sum));
        result.second.push_back(entity);
    }
    return result;
}

std::set<std::string_view> DifferingTypes(const SceneDigest& first, const SceneDigest& second) {
    std::set<std::string_view> names;
    const auto addUnmatched = [&](const SceneDigest& own, const SceneDigest& other) {
        for (const auto& [name, hash] : own.types) {
            const auto found = other.types.find(name);
            if (found == other.types.end() || found->second != hash) names.insert(name);
        }
    };
    addUnmatched(first, second);
    addUnmatched(second, first);
    return names;
}

std::string NameObject(Scene& scene, Entity entity) {
    const GameObject object = scene.ObjectOf(entity);
    return object ? fmt::format("'{}' ({})", object.Name(), ToString(entity)) : "the entity " + ToString(entity);
}

// A type that differs somewhere may be the same on this object, so with several there is only a choice to give.
std::string DescribeObject(Scene& scene, Entity entity, const std::set<std::string_view>& differingTypes) {
    std::set<std::string_view> own;
    ForEachPart(scene, [&](Entity holder, std::string_view type, std::uint64_t) {
        if (holder == entity && differingTypes.contains(type)) own.insert(type);
    });
    // With none, it lacks a component that it had.
    const std::set<std::string_view>& suspects = own.empty() ? differingTypes : own;
    return fmt::format("{} differs in {}", NameObject(scene, entity), fmt::join(suspects, " or "));
}

}  // namespace

SceneDigest SceneDigest::Of(Scene& scene) {
    return DigestWithEntities(scene).first;
}

std::string DescribeDifference(const SceneDigest& recorded, Scene& scene) {
    const auto [played, entities] = DigestWithEntities(scene);
    const std::set<std::string_view> types = DifferingTypes(recorded, played);
    if (types.empty()) return {};
    // The two lists no longer line up after an object that only one of them has.
    if (played.objects.size() != recorded.objects.size()) {
        const auto same = std::ranges::mismatch(played.objects, recorded.objects).in1 - played.objects.begin();
        const bool hasMore = static_cast<std::size_t>(same) < entities.size();
        return fmt::format("there are {} objects where {} were recorded{}", entities.size(), recorded.objects.size(),
                           hasMore ? ", and the first to differ is " + NameObject(scene, entities[same]) : "");
    }
    std::vector<std::string> sentences;
    std::size_t differing = 0;
    for (std::size_t index = 0; index < entities.size(); ++index) {
        if (played.objects[index] == recorded.objects[index]) continue;
        if (++differing <= kMostObjectsNamed) sentences.push_back(DescribeObject(scene, entities[index], types));
    }
    if (differing > kMostObjectsNamed) sentences.push_back(fmt::format("{} objects differ in all", differing));
    for (const HeldValue& singleton : SavedSingletonsOf(scene.GetWorld(), scene.Registry().Types())) {
        if (types.contains(singleton.saved->name))
            sentences.push_back(fmt::format("the singleton {} differs", singleton.saved->name));
    }
    if (sentences.empty()) return fmt::format("the difference is in {}", fmt::join(types, " or "));
    return fmt::format("{}", fmt::join(sentences, "; "));
}

}  // namespace tickroom::detail
