#include "GameServer/Host/Detail/CheckMap.h"

#include <fmt/format.h>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>
#include <vector>

#include "GameServer/Host/Detail/MapPicture.h"
#include "GameServer/Navigation/NavCache.h"
#include "GameServer/Scene/MapPlacement.h"
#include "GameServer/Scene/MapWalls.h"
#include "GameServer/Scene/Resources/MapRoles.h"
#include "GameServer/Scene/Resources/Readers.h"
#include "ServerCore/Base/Files.h"
#include "ServerCore/Base/Logger.h"
#include "ServerCore/Base/Process.h"
#include "ServerCore/Base/Text.h"

namespace tickroom::detail {
namespace {

// A file among the game's resources may refer only to others there, as when the server loads it. Any other file may
// refer to anything on its disk.
struct CheckedFile {
    CheckedFile(const std::string& given, const GameDefinition& game) {
        namespace fs = std::filesystem;
        std::error_code error;
        const fs::path path = fs::canonical(PathFromUtf8(given), error);
        if (error) throw Error(fmt::format("cannot read {}: {}", given, SystemTextToUtf8(error.message())));
        root = fs::weakly_canonical(ResourceAccess::RootOf(game.Resources()), error);
        const fs::path within = path.lexically_relative(root);
        const bool isResource = !within.empty() && *within.begin() != "..";
        if (!isResource) root = path.root_path();
        for (const fs::path& part : path.lexically_relative(root)) name += (name.empty() ? "" : "/") + PathToUtf8(part);
        if (!isResource) folder = name.substr(0, name.rfind('/') + 1);
    }

    // Messages name files from the root, and the way from the top of the disk says nothing.
    std::string Shorten(std::string message) const {
        // Only where a name begins, and not within a whole path.
        for (std::size_t at = message.find(folder); !folder.empty() && at != std::string::npos;
             at = message.find(folder, at + 1)) {
            if (at == 0 || message[at - 1] == ' ') message.erase(at, folder.size());
        }
        return message;
    }

    std::filesystem::path root;
    std::string name;
    std::string folder;
};

MapRules RulesFor(const MapCheckRequest& request, const GameDefinition& game) {
    MapRules rules = ResourceAccess::MapRulesOf(game.Resources());
    for (const auto list : {&MapRules::walls, &MapRules::zones, &MapRules::markers})
        (rules.*list).insert((rules.*list).end(), (request.rules.*list).begin(), (request.rules.*list).end());
    return rules;
}

std::string CheckTiledMap(const MapCheckRequest& request, const CheckedFile& file, const GameDefinition& game) {
    const auto map = std::make_shared<const TileMap>(ReadTiledMap(file.root, file.name, RulesFor(request, game)));
    // Without the game's prefabs, which may need a room. It refuses what physics would.
    SilentLogger log;
    Scene scene(log);
    PlaceMap(scene, map);

    const SceneRegistry& registry = *game.SharedScenes();
    std::size_t walls = 0;
    std::size_t zones = 0;
    std::size_t others = 0;
    MapPicture picture(map->extent);
    for (const std::vector<MapObject>* list : {&map->tileColliders, &map->objects}) {
        for (const MapObject& object : *list) {
            const MapRole role = IsPrefab(*map, object, registry) ? MapRole::None : RoleOf(object);
            ++(role == MapRole::Wall ? walls : role == MapRole::Zone ? zones : others);
            if (!request.svgPath.empty()) picture.AddObject(object, role);
        }
    }
    if (!request.svgPath.empty()) WriteWholeFile(request.svgPath, picture.ToSvg());

    std::string report = fmt::format("{} walls\n{} zones\n{} other objects\n", walls, zones, others);
    for (const std::string& warning : WarningsOf(*map, registry))
        report += "warning: " + EscapeControls(file.Shorten(warning)) + '\n';
    return report;
}

std::string CheckLevel(const MapCheckRequest& request, const CheckedFile& file) {
    const NavSource source = NavSourceOfLevel(ReadLevel(file.root, file.name, request.axes), {});
    std::shared_ptr<const NavMesh> mesh;
    try {
        mesh = NavCache().Get(source);
    } catch (const Error& error) {
        throw Error(fmt::format("cannot bake {}: {}", file.name, error.what()));
    }
    const Ground& ground = *mesh->GetGround();
    if (!request.svgPath.empty()) {
        MapPicture picture(source.area);
        picture.AddGround(ground);
        WriteWholeFile(request.svgPath, picture.ToSvg());
    }
    const auto [area, lowest, highest] = ExtentOf(source.level->All());
    const Vec2 metres = (area.max - area.min) / request.axes.unitsPerMetre;
    return fmt::format("{} walls\n{} walkable polygons, from {} triangles\n{:.1f} by {:.1f} m, and {:.1f} m high\n",
                       ground.Ledges().size(), mesh->PolygonCount(), source.level->All().size(), metres.x, metres.y,
                       (highest - lowest) / request.axes.unitsPerMetre);
}

}  // namespace

std::string CheckMap(const MapCheckRequest& request, const GameDefinition& game) {
    const CheckedFile file(request.path, game);
    try {
        return IsLevelName(file.name) ? CheckLevel(request, file) : CheckTiledMap(request, file, game);
    } catch (const Error& error) {
        throw Error(file.Shorten(error.what()));
    }
}

std::vector<std::string> MapWarningsOf(const GameDefinition& game) {
    std::vector<std::string> warnings;
    for (const auto& [name, map] : ResourceAccess::LoadedMapsOf(game.Resources())) {
        const std::vector<std::string> own = WarningsOf(*map, *game.SharedScenes());
        warnings.insert(warnings.end(), own.begin(), own.end());
    }
    return warnings;
}

}  // namespace tickroom::detail
