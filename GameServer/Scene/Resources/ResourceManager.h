#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "GameServer/Scene/Resources/AnimationClip.h"
#include "GameServer/Scene/Resources/Table.h"
#include "GameServer/Scene/Resources/TileMap.h"

namespace tickroom {

namespace detail {
struct ResourceAccess;
class RoomResources;
class TableWatcher;
struct TableVersion;
}  // namespace detail

// Reads maps, clips and tables from one folder, each once, and shares them between rooms. Any thread may call anything.
// A game's manager is GameDefinition::Resources, and a room's is RoomContext::resources.
//
// A running server reloads a table whose file has changed, and GetTable then gives the new one. A table that has been
// given out never changes, and lasts as long as the manager.
class ResourceManager {
public:
    explicit ResourceManager(std::filesystem::path root);

    // The rules apply only to maps that are loaded from now on, so set them first.
    void SetMapRules(MapRules rules);

    // These read the file unless it is loaded. They may wait for the disk, so do not call them in a room. They throw
    // Error for a file that is missing or bad, and try it again at the next call.
    std::shared_ptr<const TileMap> LoadMap(std::string_view relativePath);
    std::shared_ptr<const AnimationClip> LoadClip(std::string_view relativePath);
    std::shared_ptr<const Table> LoadTable(std::string_view relativePath);

    // Loads the table and calls the function with it, now and before each reload. The function throws to refuse the
    // table, as Properties::Get does for a column that is missing. For a reload it runs on the thread that reads files.
    void CheckTable(std::string_view relativePath, std::function<void(const Table&)> check);

    // Use these in rooms. They wait neither for the disk nor for a load, and throw Error unless the file is loaded.
    // Naming a file in a RoomType's maps, clips or tables loads it.
    std::shared_ptr<const TileMap> GetMap(std::string_view relativePath) const;
    std::shared_ptr<const AnimationClip> GetClip(std::string_view relativePath) const;
    std::shared_ptr<const Table> GetTable(std::string_view relativePath) const;

private:
    friend struct detail::ResourceAccess;
    friend class detail::RoomResources;
    friend class detail::TableWatcher;

    template <typename T>
    using Cache = std::map<std::string, std::shared_ptr<const T>>;

    template <typename T>
    std::shared_ptr<const T> Find(const Cache<T>& cache, const std::string& name) const;
    template <typename T>
    std::shared_ptr<const T> Get(const Cache<T>& cache, std::string_view relativePath, std::string_view loader) const;
    template <typename T, typename Reader>
    std::shared_ptr<const T> Load(Cache<T>& cache, std::string_view relativePath, Reader read);

    std::shared_ptr<const detail::TableVersion> GetVersion(std::string_view relativePath) const;
    std::shared_ptr<const detail::TableVersion> GetFirstVersion(std::string_view relativePath) const;
    void Replace(std::shared_ptr<const detail::TableVersion> version);

    const std::filesystem::path root_;
    // Held through a whole load, so that two threads never read the same file. It is taken before cacheMutex_.
    std::mutex loadMutex_;
    MapRules mapRules_;  // under loadMutex_
    mutable std::mutex cacheMutex_;
    Cache<TileMap> maps_;
    Cache<AnimationClip> clips_;
    // The version in use of each table, and those that it has replaced, oldest first.
    Cache<detail::TableVersion> tables_;
    std::map<std::string, std::vector<std::shared_ptr<const detail::TableVersion>>> replacedTables_;
    std::multimap<std::string, std::function<void(const Table&)>> tableChecks_;
    std::atomic<std::uint64_t> reloads_ = 0;
    // In a room's manager, the game's. That has the maps and clips, and the tables that were loaded after the room
    // began.
    const ResourceManager* shared_ = nullptr;
};

}  // namespace tickroom
