// Three servers in this process, and the client library, over loopback.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <future>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "GameServer/Host/Detail/ServerParts.h"
#include "GameServer/Lobby/Lobby.h"
#include "GameServer/Room/GameDefinition.h"
#include "GameServer/Room/PlayRoom.h"
#include "Tools/Client/Client.h"
#include "Tools/Client/SnapshotReceiver.h"
#include "tests/Cluster/ClusterFixture.h"
#include "tests/GameServer/TemporaryFolder.h"
#include "tests/Support/CapturedLog.h"
#include "tests/Support/WaitUntil.h"

namespace tickroom::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using tickroom::detail::Lobby;
using Mode = RoomRequest::Mode;

// How many rooms the player has entered.
struct Visits {
    int count = 0;
};

RoomType Yard(const std::string& name) {
    RoomType type{.name = name, .capacity = 2, .emptyTimeout = 1min, .checkpoints = name != "tent"};
    type.onJoin = [name](const RoomContext& room, const PlayerInfo& player) {
        if (name == "vault") throw Error("not for you");
        const GameObject avatar = room.scene.Create(player.name);
        avatar.Add(Networked{"Player"});
        avatar.Add(Visits{std::stoi("0" + player.state) + 1});
        return avatar;
    };
    type.saveState = [](GameObject avatar) { return std::to_string(avatar.Get<const Visits>()->count); };
    return type;
}

struct Node {
    Node(const std::string& database, std::size_t peers) {
        ServerConfig config{.port = 0, .dataDir = folder.File("data"), .workers = 2, .databaseUrl = database};
        config.admin.port = config.web.port = kNoPort;
        // A move must not depend on it.
        config.resumeGrace = {};
        config.cluster = {RedisUrl(), 20s};
        server.emplace(Environment{clock, log, counters}, config);
        server->Game().Scenes().AddComponent<Visits>("Visits", &Visits::count);
        server->Game().Replication().AddComponent<Visits>("Visits", {{"count", &Visits::count}});
        for (const char* name : {"yard", "vault", "tent"}) server->Game().AddRoomType(Yard(name));
        // The second server runs an older build.
        if (peers != 1) server->Game().AddRoomType(Yard("garden"));
        server->Start();
        EXPECT_TRUE(WaitUntil([&] { return SeesLoads().size() == peers; }));
    }

    template <typename Function>
    auto InLobby(Function function) {
        Lobby& lobby = *tickroom::detail::ServerParts::Of(*server).lobby;
        std::packaged_task task([&] { return function(lobby); });
        auto result = task.get_future();
        lobby.DoEssential(std::move(task));
        return result.get();
    }
    std::size_t Players() {
        return InLobby([](Lobby& lobby) { return lobby.Players().All().size(); });
    }
    std::size_t Rooms() {
        return InLobby([](Lobby& lobby) { return lobby.Rooms().Seats().All().size(); });
    }
    std::vector<std::uint64_t> SeesLoads() {
        return InLobby([](Lobby& lobby) {
            std::vector<std::uint64_t> loads;
            for (const auto& [epoch, peer] : lobby.GetDirectory().Peers()) {
                if (peer.isResponsive && peer.advert.takesPlayers) loads.push_back(peer.advert.load);
            }
            return loads;
        });
    }

    TemporaryFolder folder;
    SystemClock clock;
    CapturedLog log;
    Counters counters;
    std::optional<Server> server;
};

class Travel : public testing::Test {
protected:
    struct Player {
        Client client;
        std::vector<std::string> heard;
    };

    Travel() {
        const std::string database = NewDatabase();
        for (std::size_t count = 0; count < 3; ++count) nodes.emplace_back(database, count);
        AwaitDirectory();
    }

    // Until every server has the others' loads right.
    void AwaitDirectory() {
        EXPECT_TRUE(Until([&] {
            std::vector<std::uint64_t> loads;
            for (Node& node : nodes)
                loads.push_back(node.InLobby([](Lobby& lobby) { return lobby.Rooms().Seats().Load(); }));
            for (std::size_t index = 0; index < nodes.size(); ++index) {
                std::vector<std::uint64_t> others = loads;
                others.erase(others.begin() + static_cast<std::ptrdiff_t>(index));
                if (nodes[index].SeesLoads() != others) return false;
            }
            return true;
        }));
    }

    bool Until(const std::function<bool()>& condition) {
        return WaitUntil([&] {
            for (Player& player : players) player.client.Poll();
            return condition();
        });
    }

    std::vector<std::string> Hear(Player& player, std::size_t count = 1) {
        EXPECT_TRUE(Until([&] { return player.heard.size() >= count; }));
        return std::exchange(player.heard, {});
    }

    Player& Connect(std::size_t node, const Login& login = {.name = "P"}) {
        Player& player = players.emplace_back();
        const auto note = [&player](const std::string& line) { player.heard.push_back(line); };
        ClientCallbacks& on = player.client.callbacks;
        on.onWelcome = [=] { note("welcome"); };
        on.onReconnecting = [=](const std::string&) { note("reconnecting"); };
        on.onDisconnected = [=](Reason, const std::string& text) { note("ended: " + text); };
        on.onJoined = [=](std::uint32_t request, const RoomInfo& room) {
            note(fmt::format("{} joined {}", request, room.type));
        };
        on.onRefused = [=](std::uint32_t request, Reason, const std::string& text) {
            note(fmt::format("{} refused: {}", request, text));
        };
        on.onLeftRoom = [=](const std::string&) { note("left"); };
        on.onChat = [=](const ChatLine& line) { note("chat: " + line.text); };
        on.onRoomList = [=](std::uint32_t, const std::vector<RoomInfo>& rooms) {
            note(fmt::format("{} rooms", rooms.size()));
        };
        player.client.Connect({{.port = nodes[node].server->Address().Port()}, login});
        EXPECT_EQ(Hear(player).front(), "welcome");
        return player;
    }

    Player& Enter(std::size_t node, const RoomRequest& request = {"yard"}, const Login& login = {.name = "P"}) {
        Player& player = Connect(node, login);
        player.client.Join(request);
        EXPECT_THAT(Hear(player), ElementsAre(HasSubstr("1 joined")));
        AwaitDirectory();
        return player;
    }

    int VisitsOf(Player& player) {
        const ReplicatedWorld& world = player.client.GetWorld();
        if (!Until([&] { return world.Find(world.Own().thing) != nullptr; })) return -1;
        return static_cast<int>(world.Find(world.Own().thing)->Get("Visits").Number("count"));
    }

    static std::string RoomOf(const Player& player) { return player.client.Room().value().id; }

    std::deque<Node> nodes;
    std::deque<Player> players;
};

TEST_F(Travel, PlayersOfAllServersFillOneRoomAndNewRoomsGoWhereThereIsLeast) {
    for (std::size_t index = 0; index < 6; ++index) Enter(2 - index % 3);
    for (std::size_t index = 0; index < 3; ++index) {
        EXPECT_EQ(RoomOf(players[2 * index]), RoomOf(players[2 * index + 1]));
        EXPECT_EQ(std::pair(nodes[index].Rooms(), nodes[index].Players()), std::pair(1UL, 2UL));
    }
    players[0].client.ListRooms();
    EXPECT_THAT(Hear(players[0]), ElementsAre("3 rooms"));
}

TEST_F(Travel, PlayGoesBackToUdpOnTheServerThatAPlayerIsSentTo) {
    Player& mover = Enter(0);
    const auto playsByUdpOn = [&](Node& node) {
        Counter& received = node.counters["datagrams.received"];
        return Until([&, lastBefore = mover.client.GetWorld().LastInput(), receivedBefore = received.Value()] {
            return tickroom::detail::SnapshotReceiver::Of(mover.client).IsOnLane() &&
                   received.Value() > receivedBefore && mover.client.GetWorld().LastInput() > lastBefore + 2;
        });
    };
    EXPECT_TRUE(playsByUdpOn(nodes[0]));
    mover.client.Join(RoomRequest::ById(RoomOf(Enter(1, {.type = "yard", .isPrivate = true}))));
    EXPECT_THAT(Hear(mover), ElementsAre("2 joined yard"));
    EXPECT_EQ(nodes[1].Players(), 2U);
    EXPECT_TRUE(playsByUdpOn(nodes[1]));
}

TEST_F(Travel, AMoveKeepsThePlayerAndTheirStateAndARefusalLeavesThemWhereTheyWere) {
    Player& mover = Enter(0);
    const std::tuple before(mover.client.Id(), mover.client.Name(), RoomOf(mover));
    const std::string secret = RoomOf(Enter(1, {.type = "yard", .isPrivate = true}));
    Player& second = Enter(2, RoomRequest::ById(secret));
    mover.client.Join(RoomRequest::ById(secret));
    EXPECT_THAT(Hear(mover), ElementsAre("2 refused: that room is full"));
    mover.client.Join(RoomRequest::ById("none"));
    EXPECT_THAT(Hear(mover), ElementsAre("3 refused: there is no room with that id"));
    EXPECT_EQ(VisitsOf(mover), 1);

    // The room itself refuses, on another server.
    mover.client.Join({"vault"});
    EXPECT_THAT(Hear(mover, 2), ElementsAre("4 refused: not for you", "0 joined yard"));
    EXPECT_EQ(std::tuple(mover.client.Id(), mover.client.Name(), RoomOf(mover)), before);
    EXPECT_EQ(VisitsOf(mover), 2);

    second.client.Leave();
    Hear(second);
    nodes[2].server->MovePlayer(mover.client.Id(), RoomRequest::ById(secret));
    EXPECT_THAT(Hear(mover), ElementsAre("0 joined yard"));
    EXPECT_EQ(RoomOf(mover), secret);
    EXPECT_EQ(VisitsOf(mover), 3);
    EXPECT_EQ(nodes[0].Players(), 0U);
}

TEST_F(Travel, ASecondLoginAnywhereTakesTheAccountOver) {
    Player& first = Enter(1, {"yard"}, {"register", "Mina", "correct horse"});
    Player& second = players.emplace_back();
    second.client.Connect({{.port = nodes[2].server->Address().Port()}, {"password", "Mina", "correct horse"}});
    const std::string room = RoomOf(first);
    EXPECT_THAT(Hear(first), ElementsAre("ended: this account has logged in elsewhere"));
    EXPECT_EQ(VisitsOf(second), 1);
    EXPECT_EQ(RoomOf(second), room);

    second.client.Disconnect();
    EXPECT_TRUE(Until([&] { return nodes[0].Players() == 0; }));
    EXPECT_TRUE(Until([&] { return nodes[0].server->Saves().Lag() == Duration::zero(); }));
    EXPECT_EQ(VisitsOf(Enter(2, {"tent"}, {"password", "Mina", "correct horse"})), 2);
}

TEST_F(Travel, ChatNoticesAndKicksReachOtherServers) {
    Player& speaker = Connect(0);
    Player& hearer = Connect(1);
    Player& third = Connect(2);
    EXPECT_NE(speaker.client.Name(), hearer.client.Name());
    speaker.client.Say("all", ChatScope::Server);
    for (Player& player : players) EXPECT_THAT(Hear(player), ElementsAre("chat: all"));
    speaker.client.Say("psst", ChatScope::Whisper, hearer.client.Name());
    for (Player* player : {&speaker, &hearer}) EXPECT_THAT(Hear(*player), ElementsAre("chat: psst"));
    speaker.client.Say("psst", ChatScope::Whisper, "Nobody");
    EXPECT_THAT(Hear(speaker), ElementsAre("0 refused: nobody of that name is here"));
    nodes[0].server->Announce("soon");
    for (Player& player : players) EXPECT_THAT(Hear(player), ElementsAre("chat: soon"));
    nodes[0].server->KickPlayer(third.client.Id(), "bye");
    EXPECT_THAT(Hear(third), ElementsAre("ended: bye"));
}

TEST_F(Travel, DrainingOrStoppingMovesRoomsWithTheirPlayersUnnoticed) {
    Player& first = Enter(0);
    Player& second = Enter(1);
    const std::string room = RoomOf(first);
    const auto expectMoved = [&] {
        for (Player* player : {&first, &second}) {
            EXPECT_THAT(Hear(*player), ElementsAre("0 joined yard"));
            EXPECT_EQ(RoomOf(*player), room);
            EXPECT_EQ(VisitsOf(*player), 1);
        }
    };
    nodes[0].InLobby([](Lobby& lobby) { lobby.SetDraining(true); });
    expectMoved();
    Connect(0);
    EXPECT_EQ(nodes[0].Players() + nodes[0].Rooms(), 0U);

    EXPECT_EQ(nodes[1].Rooms(), 1U);
    auto stopped = std::async(std::launch::async, [&] { return nodes[1].server->Stop(); });
    expectMoved();
    EXPECT_TRUE(stopped.get());
    EXPECT_EQ(nodes[2].Rooms(), 1U);
    EXPECT_EQ(nodes[2].counters["checkpoints.changed"].Value(), 0U);
}

TEST_F(Travel, ARoomWithoutCheckpointsEndsWithADrainAndItsPlayersGoOn) {
    Player& player = Enter(0, {"tent"});
    nodes[0].InLobby([](Lobby& lobby) { lobby.SetDraining(true); });
    EXPECT_THAT(Hear(player), ElementsAre("left"));
    EXPECT_TRUE(
        Until([&] { return nodes[1].counters["resumes"].Value() + nodes[2].counters["resumes"].Value() == 1; }));
    player.client.Join({"tent"});
    EXPECT_EQ(VisitsOf(player), 2);
}

TEST_F(Travel, ARoomThatABuildCannotRestoreGoesOnWithItsPlayersAtOneThatCan) {
    Player& player = Enter(0, {"garden"});
    const std::string room = RoomOf(player);
    nodes[0].InLobby([](Lobby& lobby) { lobby.SetDraining(true); });
    EXPECT_THAT(Hear(player), ElementsAre("0 joined garden"));
    EXPECT_EQ(RoomOf(player), room);
    EXPECT_EQ(VisitsOf(player), 1);
    EXPECT_EQ(nodes[1].counters["checkpoints.unreadable"].Value(), 1U);
    EXPECT_EQ(nodes[2].Rooms(), 1U);
}

TEST_F(Travel, PlayersWhoAreMovedAsTheirRoomClosesArriveOnAnotherServer) {
    Player& mover = Enter(0);
    const std::string next = RoomOf(Enter(1, {"tent"}));
    nodes[0].InLobby([&](Lobby& lobby) {
        const auto endMatch = [next, name = mover.client.Name()](const tickroom::detail::RoomSight& room) {
            Scene& scene = room.scene;
            scene.GetWorld().Send(MovePlayer{scene.Find(name).Id(), RoomRequest::ById(next)});
            scene.GetWorld().Send(CloseRoom{});
        };
        lobby.Rooms().Seats().Find(RoomOf(mover))->room->DoEssential(&tickroom::detail::PlayRoom::Inspect, endMatch);
    });
    EXPECT_THAT(Hear(mover), ElementsAre("0 joined tent"));
    EXPECT_TRUE(Until([&] { return nodes[0].Rooms() == 0; }));
}

TEST_F(Travel, ServersThatAllAskForARoomGetOne) {
    for (Node& node : nodes) node.server->CreateRoom({"yard"});
    // Mail from one server keeps its order.
    Player& witness = Connect(0);
    for (Node& node : nodes) node.server->Announce("asked");
    Hear(witness, 3);
    EXPECT_EQ(nodes[0].Rooms() + nodes[1].Rooms() + nodes[2].Rooms(), 1U);
}

}  // namespace
}  // namespace tickroom::test
