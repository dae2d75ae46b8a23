#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "GameServer/Replication/ReplicationSchema.h"
#include "GameServer/Room/RoomType.h"
#include "GameServer/Scene/Resources/LevelAxes.h"
#include "GameServer/Scene/SceneRegistry.h"

namespace tickroom {

namespace detail {
class NavCache;
class RoomFactory;
}  // namespace detail

// All that makes a game: its scripts, what clients see, and its kinds of room. Fill it before the server starts; from
// then on every thread reads it.
class GameDefinition {
public:
    explicit GameDefinition(std::filesystem::path assets);

    SceneRegistry& Scenes() { return *scenes_; }
    ReplicationSchema& Replication() { return replication_; }
    ResourceManager& Resources() { return resources_; }

    // Loads its resources. Throws Error for a name that is taken or a value that is out of range.
    void AddRoomType(RoomType type);

    // Each gives a navigation mesh for RoomType::navMesh, and throws Error. The same content is baked once. Call
    // BakeMap after the prefabs have been added, since an object whose class is a prefab is no wall, and give it the
    // scale that PlaceMap gets. A level is an OBJ or a glTF file among the resources.
    std::shared_ptr<const NavMesh> BakeMap(std::string_view map, float unitsPerPixel, const NavSettings& settings = {});
    std::shared_ptr<const NavMesh> BakeLevel(std::string_view level, const LevelAxes& axes,
                                             const NavSettings& settings = {});

    // Change it whenever the same inputs would give another state. A replay of another version is not compared.
    std::string simulationVersion;
    // Unless it is empty, a client must give this in its hello.
    std::string clientVersion;
    // How many characters an account may have, its first included. At most 100.
    std::size_t maxCharacters = 1;
    // How many players a party may have. At most 100; with 1 there are no parties.
    std::size_t maxPartySize = 1;
    // For `check-store`: given a stored character, throws if this build cannot read it.
    std::function<void(const std::string& state)> checkCharacter;

    // For the server's own use.
    std::shared_ptr<const SceneRegistry> SharedScenes() const { return scenes_; }
    const ReplicationSchema& Replication() const { return replication_; }
    const ResourceManager& Resources() const { return resources_; }
    const RoomType* FindRoomType(std::string_view name) const;
    // All of them, in the order of their names.
    std::vector<const RoomType*> RoomTypes() const;
    Schema Describe() const;
    detail::NavCache& NavMeshes() { return *navMeshes_; }

private:
    friend class detail::RoomFactory;

    std::shared_ptr<SceneRegistry> scenes_ = std::make_shared<SceneRegistry>();
    ReplicationSchema replication_;
    ResourceManager resources_;
    std::shared_ptr<detail::NavCache> navMeshes_;
    std::map<std::string, RoomType, std::less<>> roomTypes_;
};

}  // namespace tickroom
