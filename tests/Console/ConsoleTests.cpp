#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <map>
#include <sstream>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "GameServer/Console/PictureWriter.h"
#include "GameServer/Console/ProfileJson.h"
#include "GameServer/Console/SceneJson.h"
#include "GameServer/Game/SampleGame.h"
#include "GameServer/Host/Detail/ServerParts.h"
#include "GameServer/Lobby/Lobby.h"
#include "GameServer/Room/PlayRoom.h"
#include "GameServer/Room/Replay.h"
#include "ServerCore/Base/Files.h"
#include "tests/GameServer/Play/PlayFixture.h"

namespace tickroom::test {
namespace {

using detail::ConsoleJson;

// What the game's code does in the test at hand, such as letting time pass.
struct Chores {
    std::function<void(GameObject)> update;
};

class Worker : public Script {
public:
    void Update() override {
        GetScene().GetWorld().GetSingleton<std::reference_wrapper<Chores>>().get().update(Object());
    }
    void Save(SaveWriter& out) const override { out.Write(mood); }

    int mood = 7;
};

struct Stack {
    std::string item;
    int count = 0;
    static constexpr std::tuple kSavedMembers{&Stack::item, &Stack::count};
};

struct Pack {
    std::int64_t gold = 0;
    float secret = 0.1F;
    std::vector<Stack> stacks;
    std::map<int, std::string> notes;
};

struct Glow {
    float level = 0.5F;
};

class ConsoleData : public PlayTest {
protected:
    ConsoleData() {
        config.record = true;
        config.ticksPerHash = 5;
        GameDefinition& game = Define();
        game.Scenes().AddScript<Worker>("Worker");
        game.Scenes().AddComponent<Pack>("Pack", &Pack::gold, &Pack::secret, &Pack::stacks, &Pack::notes);
        game.Replication().AddComponent<Pack>("Wallet", {{"gold", &Pack::gold}});
        game.Replication().AddList("stacks", &Pack::stacks, {{"item", &Stack::item}, {"count", &Stack::count}});
        game.Replication().AddComponent<Glow>("Glow", {{"level", &Glow::level, 0.01}});
        yard.onSetUp = [this](const RoomContext& room) { room.scene.GetWorld().AddSingleton(std::ref(chores)); };
        yard.onCreate = [create = yard.onCreate](const RoomContext& room) {
            create(room);
            for (const char* name : {"Mill", "Well"}) {
                const GameObject object = room.scene.Create(name);
                object.Add(Networked{name});
                object.Add<Pack>();
                object.AddScript<Worker>();
            }
        };
    }

    Peer& Open() {
        server->Game().AddRoomType(yard);
        Start();
        return Enter();
    }

    detail::PlayRoom& RoomOf(const Peer& peer) {
        return *detail::ServerParts::Of(*server).lobby->Rooms().Seats().Find(peer.Room().value().id)->room;
    }

    ConsoleJson PictureOf(const Peer& peer) {
        ConsoleJson json;
        RoomOf(peer).Inspect([&](const detail::RoomSight& room) {
            json = writer.Write(detail::RoomPicture::Take(room, peer.Id()), "");
        });
        return json;
    }

    ReplayResult StopAndReplay() {
        peers.clear();
        server->Stop();
        const std::filesystem::directory_iterator files(PathFromUtf8(config.dataDir) / "replays");
        std::istringstream file(ReadWholeFile(PathToUtf8(files->path()), 1 << 24));
        JobSystem jobs(env, {.workers = 0});
        return PlayReplay(file, server->Game(), jobs);
    }

    static ConsoleJson Named(const ConsoleJson& list, const std::string& name) {
        const auto found = std::ranges::find_if(list, [&](const ConsoleJson& it) { return it["name"] == name; });
        return found == list.end() ? ConsoleJson() : *found;
    }

    std::size_t CountLogged(const std::string& part) const {
        const std::string text = log.Text();
        std::size_t count = 0;
        for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
        return count;
    }

    // Once, since a room that is always late never lets the test's thread go.
    void SpendOnce(Duration time) {
        chores.update = [this, time](GameObject) mutable { clock.Advance(std::exchange(time, {})); };
    }

    Chores chores{[](GameObject) {}};
    RoomType yard = Yard();
    detail::PictureWriter writer;
};

TEST_F(ConsoleData, ATickThatOverrunsNamesItsScriptAtALimitedRateThoughNobodyIsLooking) {
    Open();
    const auto overrun = [&] {
        SpendOnce(80ms);
        Tick(2);
    };
    overrun();
    EXPECT_THAT(log.Text(), HasSubstr("took 80 ms of 50: script Worker.Update 80 ms"));
    overrun();
    overrun();
    EXPECT_EQ(CountLogged("took 80 ms"), 1U);
    EXPECT_EQ(counters["rooms.overruns"].Value(), 3U);
    for (int second = 0; second < 10; ++second) {
        peers[0].first->Walk(0, 0);
        Tick(20);
    }
    overrun();
    EXPECT_THAT(log.Text(), HasSubstr("Worker.Update 80 ms; 2 more have overrun since"));
}

TEST_F(ConsoleData, ManyRoomsThatOverrunTogetherLogOnlyAFewLines) {
    yard.capacity = 1;
    Open();
    for (int room = 1; room < 12; ++room) Enter();
    std::map<Scene*, bool> hasOverrun;
    chores.update = [&](GameObject object) {
        if (!std::exchange(hasOverrun[&object.GetScene()], true)) clock.Advance(51ms);
    };
    Tick(2);
    EXPECT_EQ(counters["rooms.overruns"].Value(), 12U);
    EXPECT_EQ(CountLogged("took 51 ms"), 5U);
}

TEST_F(ConsoleData, AnOverrunNamesASystemAndAnInvokeLargestFirst) {
    server->Game().Scenes().AddFunction("Harvest", [this](GameObject) { clock.Advance(20ms); });
    const Peer& peer = Open();
    bool isSlow = true;
    SceneOf(peer).Systems().Add({.name = "Weather"}, [&](World&) {
        if (std::exchange(isSlow, false)) clock.Advance(40ms);
    });
    AvatarOf(peer).Invoke("Harvest", 0ms);
    Tick();
    EXPECT_THAT(log.Text(), HasSubstr("took 60 ms of 50: system Weather 40 ms, function Harvest 20 ms"));
}

TEST_F(ConsoleData, TheProfileHasTimesCallsAndBytesOnlyOfTheTicksAfterALook) {
    const Peer& peer = Open();
    EXPECT_THAT(RoomOf(peer).Profile().ticks, IsEmpty());
    chores.update = [this](GameObject object) {
        clock.Advance(2ms);
        object.Get<Pack>()->gold += 1;
    };
    Tick(10);
    const detail::ProfileReport report = RoomOf(peer).Profile();
    const ConsoleJson profile = detail::ProfileAsJson(report);
    const ConsoleJson script = Named(profile["rows"], "Worker.Update");
    EXPECT_EQ(script["phase"], "update");
    EXPECT_EQ(script["calls"], 2);
    EXPECT_EQ(script["mean_ms"], 4);
    EXPECT_EQ(Named(profile["rows"], "update")["max_ms"], 4);
    // Two objects change by one byte for one client, 20 times a second.
    EXPECT_EQ(profile["components"], ConsoleJson::parse(R"([{"name": "Wallet", "bytes_per_second": 40}])"));
    EXPECT_EQ(Named(detail::ProfileAsTrace(report)["traceEvents"], "Worker.Update")["dur"], 4000);

    chores.update = [](GameObject) {};
    Tick(120);
    EXPECT_LT(RoomOf(peer).Profile().ticks.back()->tick, SceneOf(peer).Time().tick - 15);
}

TEST_F(ConsoleData, ValuesHaveTheNamesThatAreKnownAndElseTheirPlaces) {
    const Peer& peer = Open();
    const GameObject mill = SceneOf(peer).Find("Mill");
    *mill.Get<Pack>() = {std::numeric_limits<std::int64_t>::max(), 0.1F, {{"<b>", 2}}, {{4, "\xFF\x01"}}};
    mill.Add<Glow>().SetEnabled(false);
    mill.Add<Chores>();
    const ConsoleJson parts =
        detail::ObjectAsJson(SceneOf(peer), server->Game().Replication(), ToString(mill.Id()))["components"];
    EXPECT_EQ(
        Named(parts, "Pack")["values"].dump(),
        R"({"gold":"9223372036854775807","#2":0.1,"stacks":[{"item":"<b>","count":2}],"#4":{"4":"2 bytes: ff01"}})");
    EXPECT_EQ(Named(parts, "Worker")["values"].dump(), R"({"#1":7})");
    EXPECT_EQ(Named(parts, TypeName(typeid(Glow)))["values"].dump(), R"({"level":0.5})");
    EXPECT_EQ(Named(parts, TypeName(typeid(Glow)))["enabled"], false);
    EXPECT_TRUE(Named(parts, TypeName(typeid(Chores))).at("values").is_null());
    EXPECT_EQ(Named(parts, "tickroom.Transform")["values"]["scale"].dump(), R"({"x":1,"y":1})");
    EXPECT_EQ(parts.size(), 6U);
}

TEST_F(ConsoleData, ALiveObjectShowsOnlySoManyValuesAndADumpShowsAll) {
    const Peer& peer = Open();
    const GameObject mill = SceneOf(peer).Find("Mill");
    mill.Get<Pack>()->stacks.resize(1000);
    const ReplicationSchema& schema = server->Game().Replication();
    const ConsoleJson live =
        Named(detail::ObjectAsJson(SceneOf(peer), schema, ToString(mill.Id()))["components"], "Pack");
    EXPECT_EQ(live["values"]["stacks"].size(), 666U);
    EXPECT_EQ(live["values"]["values left out"], 1004);
    const ConsoleJson dumped = Named(detail::SceneAsJson(SceneOf(peer), schema)["objects"], "Mill");
    EXPECT_EQ(Named(dumped["components"], "Pack")["values"]["stacks"].size(), 1000U);
}

TEST_F(ConsoleData, APlayersViewHasOnlyWhatTheirClientKnows) {
    const Peer& peer = Open();
    SceneOf(peer).Find("Well").SetPosition({5000, 0});
    Tick();
    const ConsoleJson picture = PictureOf(peer);
    std::vector<std::string> seen;
    for (const ConsoleJson& index : picture["view"]["things"])
        seen.push_back(picture["things"][index.get<std::size_t>()][1]);
    EXPECT_THAT(seen, testing::UnorderedElementsAre("Mill", peer.Name()));
    EXPECT_EQ(picture["things"].size(), 3U);
}

TEST_F(ConsoleData, WatchingAFightInEveryWayDoesNotChangeItsHashes) {
    sample::AddSampleGame(server->Game());
    Start();
    Peer& peer = Enter({"arena"});
    std::size_t paths = 0;
    for (int tick = 0; tick < 100; ++tick) {
        peer.Walk(1000, tick % 40 < 20 ? 300 : -300, 1);
        Tick();
        const ConsoleJson picture = PictureOf(peer);
        ASSERT_FALSE(picture["scenery"]["mesh"].empty());
        paths += picture["paths"].size();
        RoomOf(peer).Profile();
        RoomOf(peer).Inspect([&](const detail::RoomSight& room) {
            if (tick % 10 == 0) detail::SceneAsJson(room.scene, server->Game().Replication());
        });
    }
    EXPECT_GT(paths, 0U);
    const ReplayResult result = StopAndReplay();
    EXPECT_FALSE(result.differsAt) << result.ToText();
    EXPECT_GT(result.hashesMatched, 20U);
}

class ReplayDifferences : public ConsoleData {
protected:
    // The change is made to the well, in the replay alone.
    std::string After(const std::function<void(GameObject)>& change) {
        Open();
        Tick(10);
        chores.update = [&](GameObject object) {
            if (object.Name() == "Well" && object.GetScene().Time().tick == 7) change(object);
        };
        return StopAndReplay().difference;
    }
};

TEST_F(ReplayDifferences, NameTheObjectAndTheComponent) {
    EXPECT_EQ(After([](GameObject well) { well.Get<Pack>()->secret = 2; }), "'Well' (1v1) differs in Pack");
}

TEST_F(ReplayDifferences, NameAScript) {
    EXPECT_EQ(After([](GameObject well) { well.Get<Worker>()->mood = 0; }), "'Well' (1v1) differs in Worker");
}

TEST_F(ReplayDifferences, NameASingleton) {
    EXPECT_EQ(After([](GameObject well) { well.GetScene().GetRandom().Bits(); }),
              "the singleton tickroom.Random differs");
}

TEST_F(ReplayDifferences, NameAnObjectThatWasNotThere) {
    EXPECT_EQ(After([](GameObject well) { well.GetScene().Create("Frog"); }),
              "there are 4 objects where 3 were recorded, and the first to differ is 'Frog' (3v1)");
}

}  // namespace
}  // namespace tickroom::test
