#include "GameServer/Game/SampleGame.h"

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "GameServer/Game/Dash.h"
#include "GameServer/Game/Hero.h"
#include "GameServer/Scene/MapPlacement.h"

namespace sample {
namespace {

// A tile of 16 pixels is 80 centimetres.
constexpr float kUnitsPerPixel = 5;

// The classes of the map's objects name prefabs: Monster, Coin and Portal. Heroes start at its Spawn points.
RoomType RoomOnMap(GameDefinition& game, const std::string& name, std::uint32_t capacity) {
    RoomType type{
        .name = name, .capacity = capacity, .emptyTimeout = 30s, .checkpoints = true, .maps = {name + ".tmj"}};
    type.navMesh = game.BakeMap(type.maps[0], kUnitsPerPixel);
    type.step = StepFunction(WalkOrDash);
    type.onCreate = [map = type.maps[0]](const RoomContext& room) {
        PlaceMap(room.scene, room.resources.GetMap(map), kUnitsPerPixel);
    };
    type.onJoin = [](const RoomContext& room, const PlayerInfo& player) {
        const std::vector<GameObject> spawns = room.scene.FindAllWithTag("Spawn");
        Random& random = room.scene.GetRandom();
        const Vec2 start = spawns.at(random.Between(0, static_cast<int>(spawns.size()) - 1)).Position();
        return SpawnHero(room.scene, player, start + random.Direction() * 60);
    };
    type.saveState = SaveHero;
    AllowGifts(type);
    return type;
}

}  // namespace

void AddSampleGame(GameDefinition& game, bool withLoadRooms) {
    game.simulationVersion = "sample-2";
    AddCombat(game);
    AddHeroes(game);
    AddMonsters(game);
    AddPickups(game);
    game.AddRoomType(RoomOnMap(game, "town", 200));
    game.AddRoomType(RoomOnMap(game, "arena", 32));
    if (withLoadRooms) AddLoadRooms(game);
}

}  // namespace sample
