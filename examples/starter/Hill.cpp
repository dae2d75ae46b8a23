// King of the hill: stand on the hill to earn points, and bank them to keep them.

#include "Hill.h"

#include <string>
#include <utility>
#include <vector>

#include "Earner.h"
#include "GameServer/Ecs/Query.h"
#include "GameServer/Host/Player.h"
#include "GameServer/Room/GameDefinition.h"
#include "GameServer/Room/RoomCommands.h"
#include "GameServer/Scene/MapPlacement.h"
#include "HillHandler.h"

namespace hill {
namespace {

using namespace tickroom;

constexpr float kStartDistance = 400;

struct Rules {
    float radius = 0;
    float speed = 0;
};

// It throws for a table that lacks a value, so the server refuses such a table.
Rules ReadRules(const Table& table) {
    return {.radius = table.Row("summit").Get<float>("radius"), .speed = table.Row("climber").Get<float>("speed")};
}

void ApplyRules(const RoomContext& room) {
    const Rules rules = ReadRules(*room.resources.GetTable("rules.json"));
    room.scene.Find("Summit").Get<Summit>()->radius = rules.radius;
    for (const GameObject avatar : room.scene.FindAllWithTag("Climber")) avatar.Get<Character>()->speed = rules.speed;
}

// Brings the room into line with the map and the table, which may have been edited since it was saved.
void Arrange(const RoomContext& room) {
    std::vector<Entity> walls;
    Query<const MapSource>(room.scene.GetWorld()).Each([&](Entity wall, const MapSource&) { walls.push_back(wall); });
    for (const Entity wall : walls) room.scene.ObjectOf(wall).Destroy();
    PlaceMap(room.scene, room.resources.GetMap("hill.tmx"));
    ApplyRules(room);
}

void Create(const RoomContext& room) {
    const GameObject summit = room.scene.Create("Summit");
    summit.Add(Networked{"Summit"});
    summit.Add<Summit>();
    Arrange(room);
}

GameObject Spawn(const RoomContext& room, const PlayerInfo& player) {
    SavedPlayer saved;
    if (!saved.ParseFromString(player.state)) throw Error("your saved player cannot be read");
    const GameObject avatar = room.scene.Create(player.name, room.scene.GetRandom().Direction() * kStartDistance);
    avatar.SetTag("Climber");
    avatar.Add(Networked{"Climber"});
    avatar.Add(Character{.radius = 30});
    avatar.Add(Score{.banked = saved.banked()});
    avatar.AddScript<Earner>();
    ApplyRules(room);
    return avatar;
}

std::string Save(GameObject avatar) {
    SavedPlayer saved;
    saved.set_banked(avatar.Get<const Score>()->banked);
    return saved.SerializeAsString();
}

void Bank(GameObject avatar, const C_BANK& /*packet*/) {
    const Handle<Score> score = avatar.Get<Score>();
    score->banked += std::exchange(score->carried, 0);
    avatar.GetScene().GetWorld().Send(SaveNow{avatar.Id(), std::to_string(score->banked)});
}

void Confirm(const RoomContext& room, GameObject avatar, const std::string& total) {
    S_BANKED packet;
    packet.set_total(std::stoll(total));
    if (avatar) room.scene.GetWorld().Send(SendPacket{avatar.Id(), HillHandler::MakeSendBuffer(packet)});
}

}  // namespace

void SetUp(Server& server) {
    GameDefinition& game = server.Game();
    game.Resources().CheckTable("rules.json", ReadRules);
    game.Scenes().AddScript<Earner>("Earner");
    game.Scenes().AddComponent<Summit>("Summit", &Summit::radius);
    game.Scenes().AddComponent<Score>("Score", &Score::carried, &Score::banked);
    game.Replication().AddComponent<Summit>("Summit", {{"radius", &Summit::radius}});
    game.Replication().AddComponent<Score>("Score", {{"carried", &Score::carried}, {"banked", &Score::banked}});

    RoomType type{.name = "hill", .capacity = 20, .checkpoints = true, .maps = {"hill.tmx"}, .tables = {"rules.json"}};
    type.view.radius = 2000;
    type.onCreate = Create;
    type.onRestore = Arrange;
    type.onTableReloaded = [](const RoomContext& room, const std::string& /*table*/) { ApplyRules(room); };
    type.onJoin = Spawn;
    type.saveState = Save;
    type.onSaved = Confirm;
    type.OnMessage<C_BANK>(Bank);
    game.AddRoomType(type);
    server.AddPackets<HillHandler>();
}

// On an I/O thread, which must not touch a scene.
void HillHandler::Handle_C_BANK(Session& session, const C_BANK& packet) {
    session.Get<Player>().PostToRoom(packet);
}

}  // namespace hill
