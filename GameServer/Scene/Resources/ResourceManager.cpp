#include "GameServer/Scene/Resources/ResourceManager.h"

#include <fmt/format.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include "GameServer/Scene/Resources/Readers.h"
#include "GameServer/Scene/Resources/ResourceFolder.h"
#include "GameServer/Scene/Resources/TableVersions.h"
#include "ServerCore/Base/Error.h"
#include "ServerCore/Base/Text.h"

namespace tickroom {

ResourceManager::ResourceManager(std::filesystem::path root) : root_(root.empty() ? "." : std::move(root)) {}

template <typename T>
std::shared_ptr<const T> ResourceManager::Find(const Cache<T>& cache, const std::string& name) const {
    const std::lock_guard lock(cacheMutex_);
    const auto found = cache.find(name);
    return found == cache.end() ? nullptr : found->second;
}

template <typename T>
std::shared_ptr<const T> ResourceManager::Get(const Cache<T>& cache, std::string_view relativePath,
                                              std::string_view loader) const {
    if (auto loaded = Find(cache, detail::ResourceName(relativePath))) return loaded;
    throw Error(
        EscapeControls(fmt::format("{} is not loaded; call {} for it before the room starts", relativePath, loader)));
}

template <typename T, typename Reader>
std::shared_ptr<const T> ResourceManager::Load(Cache<T>& cache, std::string_view relativePath, Reader read) {
    const std::string name = detail::ResourceName(relativePath);
    if (auto loaded = Find(cache, name)) return loaded;

    const std::lock_guard loading(loadMutex_);
    if (auto loadedMeanwhile = Find(cache, name)) return loadedMeanwhile;
    auto resource = std::make_shared<const T>(read(root_, name));
    const std::lock_guard lock(cacheMutex_);
    cache.emplace(name, resource);
    return resource;
}

void ResourceManager::SetMapRules(MapRules rules) {
    const std::lock_guard loading(loadMutex_);
    mapRules_ = std::move(rules);
}

std::shared_ptr<const TileMap> ResourceManager::LoadMap(std::string_view relativePath) {
    const auto read = [this](const std::filesystem::path& root, const std::string& name) {
        return detail::ReadTiledMap(root, name, mapRules_);
    };
    return Load(maps_, relativePath, read);
}

std::shared_ptr<const AnimationClip> ResourceManager::LoadClip(std::string_view relativePath) {
    return Load(clips_, relativePath, detail::ReadClipFile);
}

std::shared_ptr<const Table> ResourceManager::LoadTable(std::string_view relativePath) {
    const auto read = [](const std::filesystem::path& root, const std::string& name) {
        return detail::TableVersion::Parse(name, detail::ReadResourceText(root, name));
    };
    return Load(tables_, relativePath, read)->table;
}

void ResourceManager::CheckTable(std::string_view relativePath, std::function<void(const Table&)> check) {
    check(*LoadTable(relativePath));
    const std::lock_guard lock(cacheMutex_);
    tableChecks_.emplace(detail::ResourceName(relativePath), std::move(check));
}

std::shared_ptr<const TileMap> ResourceManager::GetMap(std::string_view relativePath) const {
    return shared_ ? shared_->GetMap(relativePath) : Get(maps_, relativePath, "LoadMap");
}

std::shared_ptr<const AnimationClip> ResourceManager::GetClip(std::string_view relativePath) const {
    return shared_ ? shared_->GetClip(relativePath) : Get(clips_, relativePath, "LoadClip");
}

std::shared_ptr<const Table> ResourceManager::GetTable(std::string_view relativePath) const {
    return GetVersion(relativePath)->table;
}

// A table that the game loads after a room has begun must not change under that room either.
std::shared_ptr<const detail::TableVersion> ResourceManager::GetVersion(std::string_view relativePath) const {
    if (!shared_) return Get(tables_, relativePath, "LoadTable");
    auto own = Find(tables_, detail::ResourceName(relativePath));
    return own ? own : shared_->GetFirstVersion(relativePath);
}

std::shared_ptr<const detail::TableVersion> ResourceManager::GetFirstVersion(std::string_view relativePath) const {
    auto current = GetVersion(relativePath);
    const std::lock_guard lock(cacheMutex_);
    const auto replaced = replacedTables_.find(current->name);
    return replaced == replacedTables_.end() ? current : replaced->second.front();
}

void ResourceManager::Replace(std::shared_ptr<const detail::TableVersion> version) {
    const std::lock_guard lock(cacheMutex_);
    std::shared_ptr<const detail::TableVersion>& current = tables_[version->name];
    if (current) replacedTables_[version->name].push_back(current);
    current = std::move(version);
    ++reloads_;
}

}  // namespace tickroom
