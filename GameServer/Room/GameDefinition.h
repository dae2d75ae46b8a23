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

// Holds all that makes a game: its scripts and saved components, what clients see, and its room types. Server::Game
// gives the server's own. Fill it before the server starts, since every thread reads it from then on.
class GameDefinition {
public:
    // Maps, levels, clips and tables are read from this folder.
    explicit GameDefinition(std::filesystem::path assets);

    // Register scripts and prefabs here, and the components that checkpoints and hashes cover.
    SceneRegistry& Scenes() { return *scenes_; }
    // Register the components and events that clients get here.
    ReplicationSchema& Replication() { return replication_; }
    ResourceManager& Resources() { return resources_; }

    // Adds a copy of the type, so set its hooks first, and loads its maps, clips and tables. Throws Error for a name
    // that is empty or taken, a missing onJoin, a value that is out of range, or a file that cannot be loaded.
    void AddRoomType(RoomType type);

    // Each of these two gives a navigation mesh for RoomType::navMesh, or throws Error. The same content is baked only
    // once. Call BakeMap after the prefabs have been added, since a map's object whose class is a prefab is not a wall.
    // Give it the same scale as PlaceMap. A level is an OBJ or a glTF file among the resources.
    std::shared_ptr<const NavMesh> BakeMap(std::string_view map, float unitsPerPixel, const NavSettings& settings = {});
    std::shared_ptr<const NavMesh> BakeLevel(std::string_view level, const LevelAxes& axes,
                                             const NavSettings& settings = {});

    // Change it whenever the same inputs would lead to another state. A replay of another version is still played, but
    // its hashes are not compared.
    std::string simulationVersion;
    // Unless this is empty, the server refuses a client whose hello names another game version.
    std::string clientVersion;
    // How many characters an account may have, its first included. At most 100.
    std::size_t maxCharacters = 1;
    // How many players a party may have. At most 100; with 1 there are no parties.
    std::size_t maxPartySize = 1;
    // The command `check-store` calls this with each stored character that is not empty. Throw if this build cannot
    // read the character.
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
