// A server with calls, collections, parties and characters, for the browser client's tests.

#include <cstdint>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "GameServer/Host/RunServer.h"
#include "GameServer/Host/Server.h"
#include "GameServer/Room/GameDefinition.h"
#include "WebGame.calls.h"

namespace web {
namespace {

using namespace tickroom;

struct Fame {
    std::uint64_t points = 0;
};

struct Purse {
    std::int64_t gold = 0;
};

struct Stack {
    std::string item;
    std::int64_t count = 0;
};

struct Bag {
    std::vector<Stack> stacks;
    std::map<std::string, std::int64_t> tallies;
    std::map<std::int64_t, std::string> notes;
};

GameObject Spawn(const RoomContext& room, const PlayerInfo& player) {
    const GameObject avatar = room.scene.Create(player.name);
    avatar.Add(Networked{"Hero"});
    avatar.Add<Character>();
    avatar.Add<Fame>();
    avatar.Add<Purse>();
    avatar.Add<Bag>();
    return avatar;
}

Result<Gold> SetGold(const RoomContext& /*room*/, GameObject avatar, const Gold& gold) {
    avatar.Get<Purse>()->gold = gold.amount();
    avatar.Get<Fame>()->points = static_cast<std::uint64_t>(gold.amount());
    return gold;
}

Result<Nothing> Pack(const RoomContext& /*room*/, GameObject avatar, const Packing& packing) {
    Bag& bag = *avatar.Get<Bag>();
    if (packing.drop_first() > bag.stacks.size()) return Failure("there are not so many");
    bag.stacks.erase(bag.stacks.begin(), bag.stacks.begin() + packing.drop_first());
    for (std::uint32_t index = 0; index < packing.add(); ++index)
        bag.stacks.push_back({"a potion of the kind " + std::to_string(index), std::int64_t{index} << 30});
    for (const auto& entry : packing.tallies()) bag.tallies[entry.first] = entry.second;
    for (const auto& entry : packing.notes()) bag.notes[entry.first] = entry.second;
    std::erase_if(bag.tallies, [](const auto& entry) { return entry.second == 0; });
    std::erase_if(bag.notes, [](const auto& entry) { return entry.second.empty(); });
    if (packing.lose_bag()) avatar.Remove<Bag>();
    return Nothing();
}

void ServeDesk(Server& server) {
    server.OnCall<Desk::Echo>([](PlayerId, const Words& words, const OnResult<Words>& reply) { reply(words); });
    server.OnCall<Desk::Refuse>(
        [](PlayerId, const Words& words, const OnResult<Nothing>& reply) { reply(Failure(words.text())); });
    server.OnCall<Desk::Throw>(
        [](PlayerId, const Words& words, const OnResult<Nothing>&) { throw std::logic_error(words.text()); });

    const auto held = std::make_shared<std::vector<OnResult<Nothing>>>();
    server.OnCall<Desk::Hold>(
        [held](PlayerId, const Nothing&, OnResult<Nothing> reply) { held->push_back(std::move(reply)); });
    server.OnCall<Desk::Release>([held](PlayerId, const Nothing&, const OnResult<Nothing>& reply) {
        for (const OnResult<Nothing>& earlier : std::exchange(*held, {})) earlier(Failure("released"));
        reply(Nothing());
    });
}

void SetUp(Server& server) {
    GameDefinition& game = server.Game();
    game.maxCharacters = 3;
    game.maxPartySize = 4;

    ReplicationSchema& schema = game.Replication();
    schema.AddComponent<Fame>("Fame", {{"points", &Fame::points}});
    schema.AddComponent<Purse>("Purse", {{"gold", &Purse::gold}}, ShownTo::Owner);
    schema.AddList("Stacks", &Bag::stacks, {{"item", &Stack::item}, {"count", &Stack::count}}, ShownTo::Owner);
    schema.AddMap("Tallies", &Bag::tallies);
    schema.AddMap("Notes", &Bag::notes);

    RoomType vault{.name = "vault", .onJoin = Spawn};
    vault.OnCall<Vault::SetGold>(SetGold);
    vault.OnCall<Vault::Pack>(Pack);
    game.AddRoomType(std::move(vault));
    ServeDesk(server);

    // A test that wants this room gives the folder of the level.
    if (server.Config().assetsDir.empty()) return;
    RoomType storeys{.name = "storeys", .navMesh = game.BakeLevel("two-storeys.obj", {LevelAxes::Engine::Unreal})};
    storeys.onJoin = [](const RoomContext& room, const PlayerInfo& player) {
        const GameObject walker = room.scene.Create(player.name, {300, 400});
        walker.Add(Networked{"Walker"});
        walker.Add<Character>();
        return walker;
    };
    game.AddRoomType(std::move(storeys));
}

}  // namespace
}  // namespace web

int main(int argc, char** argv) {
    return tickroom::RunServer(argc, argv, web::SetUp);
}
