// The starter game, with two more room types for the console's tests: one that is slow, and one that is large.
#include <chrono>
#include <string>

#include "GameServer/Host/RunServer.h"
#include "GameServer/Host/Server.h"
#include "GameServer/Room/GameDefinition.h"
#include "GameServer/Scene/Colliders.h"
#include "GameServer/Scene/Rigidbody.h"
#include "Hill.h"

namespace {

using namespace tickroom;

class Sluggish : public Script {
public:
    void Update() override {
        const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(80);
        while (std::chrono::steady_clock::now() < until) {
        }
    }
};

class Roamer : public Script {
public:
    void Update() override {
        if (GetScene().GetRandom().Chance(0.02F)) Get<Rigidbody>()->velocity = GetScene().GetRandom().Direction() * 150;
    }
};

void FillHorde(const RoomContext& room) {
    constexpr int kColumns = 80;
    for (int index = 0; index < 6000; ++index) {
        const int row = index / kColumns;
        const Vec2 place{static_cast<float>(index % kColumns), static_cast<float>(row)};
        const GameObject roamer = room.scene.Create("Roamer " + std::to_string(index), place * 150 - Vec2{6000, 5600});
        roamer.Add(Networked{index % 10 == 0 ? "Wolf" : "Sheep"});
        roamer.Add(CircleCollider{.radius = 25});
        roamer.Add(Rigidbody{});
        roamer.AddScript<Roamer>();
    }
}

void SetUp(Server& server) {
    hill::SetUp(server);
    GameDefinition& game = server.Game();
    game.Scenes().AddScript<Sluggish>("Sluggish");
    game.Scenes().AddScript<Roamer>("Roamer");

    const auto addKindOfHill = [&](const char* name, void (*fill)(const RoomContext&)) {
        RoomType type = *game.FindRoomType("hill");
        type.name = name;
        type.checkpoints = false;
        type.onCreate = [create = type.onCreate, fill](const RoomContext& room) {
            create(room);
            fill(room);
        };
        game.AddRoomType(type);
    };
    addKindOfHill("swamp", [](const RoomContext& room) { room.scene.Create("Bog").AddScript<Sluggish>(); });
    addKindOfHill("horde", FillHorde);
}

}  // namespace

int main(int argc, char** argv) {
    return tickroom::RunServer(argc, argv, SetUp);
}
