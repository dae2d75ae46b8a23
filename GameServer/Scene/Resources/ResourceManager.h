#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "GameServer/Scene/Resources/AnimationClip.h"
#include "GameServer/Scene/Resources/Table.h"
#include "GameServer/Scene/Resources/TileMap.h"

namespace tickroom {

// Reads each file under a folder once, and shares it between rooms. Any thread may call anything.
class ResourceManager {
public:
    explicit ResourceManager(std::filesystem::path root);

    // These may wait for the disk. They throw Error, and try a file that failed again the next time.
    std::shared_ptr<const TileMap> LoadMap(std::string_view relativePath);
    std::shared_ptr<const AnimationClip> LoadClip(std::string_view relativePath);
    std::shared_ptr<const Table> LoadTable(std::string_view relativePath);

    // For rooms' threads: these wait neither for the disk nor for a load, and throw Error unless the file is loaded.
    std::shared_ptr<const TileMap> GetMap(std::string_view relativePath) const;
    std::shared_ptr<const AnimationClip> GetClip(std::string_view relativePath) const;
    std::shared_ptr<const Table> GetTable(std::string_view relativePath) const;

private:
    template <typename T>
    using Cache = std::map<std::string, std::shared_ptr<const T>>;

    template <typename T>
    std::shared_ptr<const T> Find(const Cache<T>& cache, const std::string& name) const;
    template <typename T>
    std::shared_ptr<const T> Get(const Cache<T>& cache, std::string_view relativePath, std::string_view loader) const;
    template <typename T, typename Reader>
    std::shared_ptr<const T> Load(Cache<T>& cache, std::string_view relativePath, Reader read);

    const std::filesystem::path root_;
    // Held through a whole load, so that two threads never read the same file. It is taken before cacheMutex_.
    std::mutex loadMutex_;
    mutable std::mutex cacheMutex_;
    Cache<TileMap> maps_;
    Cache<AnimationClip> clips_;
    Cache<Table> tables_;
};

}  // namespace tickroom
