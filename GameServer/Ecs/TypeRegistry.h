#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <utility>

#include "GameServer/Ecs/Detail/ComponentType.h"
#include "GameServer/Ecs/Detail/SingletonTable.h"
#include "GameServer/Ecs/SaveReader.h"

namespace tickroom {

namespace detail {

struct SavedType {
    std::string name;
    std::uint32_t version;
    const ComponentType* type;
    std::function<void(const void* value, SaveWriter&)> save;
    std::function<void(void* place, SaveReader&)> load;  // Constructs the value.

    // For a singleton: its key, and how a loaded value gets into a world, which may have one already.
    const SingletonType* singleton = nullptr;
    std::function<void(SingletonTable& singletons, void* value)> install;
};

}  // namespace detail

// Says which components and singletons a world saves, under which stable names, and how. Fill it once; any number of
// worlds and threads may then share it. Uuid is always registered. Registering a name or a type twice throws Error.
class TypeRegistry {
public:
    TypeRegistry();
    TypeRegistry(const TypeRegistry&) = delete;
    TypeRegistry& operator=(const TypeRegistry&) = delete;

    // Saves these members, in this order. An empty struct lists none. A later version may add members at the end of the
    // list: they have their default values in what is loaded from an older save.
    //
    //     registry.AddComponent<Position>("Position", &Position::x, &Position::y);
    template <typename T, typename... Members>
    void AddComponent(std::string name, Members T::*... members) {
        static_assert(sizeof...(members) > 0 || std::is_empty_v<T>, "List the members to save");
        AddComponent<T>(std::move(name), 1, MemberSaver<T>(members...), MemberLoader<T>(members...));
    }

    // With save(const T&, SaveWriter&) and T load(SaveReader&). Raise the version when `save` changes; `load` learns
    // from the reader which version it is given.
    template <typename T, typename Save, typename Load>
    void AddComponent(std::string name, std::uint32_t version, Save save, Load load) {
        Add(Describe<T>(std::move(name), version, std::move(save), std::move(load)));
    }

    // The same for singletons. Loading assigns to one that the world has, so that it keeps its address, and its members
    // that are not listed.
    template <typename T, typename... Members>
    void AddSingleton(std::string name, Members T::*... members) {
        static_assert(sizeof...(members) > 0 || std::is_empty_v<T>, "List the members to save");
        AddAsSingleton<T>(Describe<T>(std::move(name), 1, MemberSaver<T>(members...), MemberLoader<T>(members...)),
                          [=]([[maybe_unused]] T& present, [[maybe_unused]] T& loaded) {
                              ((present.*members = std::move(loaded.*members)), ...);
                          });
    }
    template <typename T, typename Save, typename Load>
    void AddSingleton(std::string name, std::uint32_t version, Save save, Load load) {
        AddAsSingleton<T>(Describe<T>(std::move(name), version, std::move(save), std::move(load)),
                          [](T& present, T& loaded) { present = std::move(loaded); });
    }

    // For the world's own use.
    const detail::SavedType* FindComponent(const detail::ComponentType& type) const;
    const std::map<std::string, detail::SavedType>& ByName() const { return byName_; }

private:
    template <typename T, typename... Members>
    static auto MemberSaver(Members... members) {
        return [=]([[maybe_unused]] const T& value, SaveWriter& out) { out.Write(value.*members...); };
    }

    template <typename T, typename... Members>
    static auto MemberLoader(Members... members) {
        return [=]([[maybe_unused]] SaveReader& in) {
            T value{};
            in.ReadIfSaved(value.*members...);
            return value;
        };
    }

    template <typename T, typename Save, typename Load>
    static detail::SavedType Describe(std::string name, std::uint32_t version, Save save, Load load) {
        return {std::move(name), version, detail::ComponentTypeOf<T>(),
                [save](const void* value, SaveWriter& out) { save(*static_cast<const T*>(value), out); },
                [load](void* place, SaveReader& in) { ::new (place) T(load(in)); }};
    }

    template <typename T, typename Assign>
    void AddAsSingleton(detail::SavedType saved, Assign assign) {
        saved.singleton = &detail::kSingletonType<T>;
        saved.install = [assign](detail::SingletonTable& singletons, void* loaded) {
            T& value = *static_cast<T*>(loaded);
            if (void* present = singletons.Find(detail::kSingletonType<T>)) {
                assign(*static_cast<T*>(present), value);
            } else {
                singletons.Adopt(detail::kSingletonType<T>, new T(std::move(value)));
            }
        };
        Add(std::move(saved));
    }

    void Add(detail::SavedType saved);

    std::map<std::string, detail::SavedType> byName_;
    std::unordered_map<const detail::ComponentType*, const detail::SavedType*> components_;
};

}  // namespace tickroom
