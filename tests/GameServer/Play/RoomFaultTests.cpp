#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "GameServer/Game/Hero.h"
#include "GameServer/Host/Player.h"
#include "GameServer/Room/RoomCommands.h"
#include "GameServer/Scene/MapPlacement.h"
#include "GameServer/Scene/PlayerInput.h"
#include "GameServer/Store/SaveQueue.h"
#include "Sample.pb.h"
#include "ServerCore/Base/Files.h"
#include "tests/GameServer/Play/PlayFixture.h"

// What a room must not lose, repeat or keep when its game's code or its players misbehave.

namespace tickroom::test {
namespace {

using testing::Not;

class RoomFaults : public PlayTest {
protected:
    struct Gold {
        int coins = 0;
    };
    struct Unregistered {};

    // Everyone starts with 100 coins.
    RoomType Bank() {
        Define().Scenes().AddComponent<Gold>("Gold", &Gold::coins);
        RoomType bank = Yard();
        bank.onSetUp = std::exchange(bank.onCreate, nullptr);
        bank.onJoin = [join = bank.onJoin](const RoomContext& room, const PlayerInfo& player) {
            const GameObject avatar = join(room, player);
            avatar.Add(Gold{player.state.empty() ? 100 : std::stoi(player.state)});
            return avatar;
        };
        bank.saveState = [](GameObject avatar) { return std::to_string(avatar.Get<const Gold>()->coins); };
        return bank;
    }

    RoomType LastingBank() {
        RoomType bank = Bank();
        bank.checkpoints = true;
        bank.emptyTimeout = RoomType::kStaysOpen;
        return bank;
    }

    std::string Stored(Shelf shelf, const std::string& key) {
        return server->Saves().ReadNow(shelf, key).value_or("nothing");
    }
    std::string CoinsOf(const Peer& peer) { return Stored(Shelf::Characters, std::to_string(peer.Id())); }

    // C_GIVE, which the sample's handler posts to the room.
    static SendBuffer Gift() { return SendBuffer::Copy(AsBytes(std::string_view("\x04\x00\x50\xC3", 4))); }
};

TEST_F(RoomFaults, AnAvatarsStateIsTakenBeforeItIsDestroyed) {
    StartWith(Bank());
    Peer& ann = Enter();
    Peer& bob = Enter();
    AvatarOf(bob).Get<Gold>()->coins += std::exchange(AvatarOf(ann).Get<Gold>()->coins, 0);
    SceneOf(ann).GetWorld().Send(SaveNow{});
    AvatarOf(ann).Destroy();
    Tick();
    EXPECT_EQ(CoinsOf(ann), "0");
    EXPECT_EQ(CoinsOf(bob), "200");

    ann.Join({"yard"});
    Tick();
    EXPECT_EQ(AvatarOf(ann).Get<Gold>()->coins, 0);
}

TEST_F(RoomFaults, AnAvatarThatOnLeaveDespawnsKeepsItsState) {
    RoomType bank = Bank();
    bank.onLeave = [](const RoomContext& room, const PlayerInfo&, GameObject avatar) {
        avatar.Get<Gold>()->coins = 7;
        room.scene.GetWorld().Despawn(avatar.Id());
    };
    StartWith(bank);
    Peer& peer = Enter();
    peer.Leave();
    Tick();
    EXPECT_EQ(CoinsOf(peer), "7");
}

TEST_F(RoomFaults, APlayerWhoHasSentNoInputIsNotTurned) {
    StartWith(Yard());
    Peer& peer = Enter();
    AvatarOf(peer).Get<Transform>()->rotationDegrees = 90;
    Tick(25);
    EXPECT_EQ(AvatarOf(peer).Get<Transform>()->rotationDegrees, 90);
}

TEST_F(RoomFaults, APacketJustBeforeALeaveOrAQuitTakesEffectAndIsAnswered) {
    RoomType bank = Bank();
    int gifts = 0;
    bank.OnMessage<sample::C_GIVE>([&](GameObject avatar, const sample::C_GIVE&) {
        ++gifts;
        avatar.GetScene().GetWorld().Send(SendPacket{avatar.Id(), Gift()});
    });
    sample::AddSamplePackets(*server);
    StartWith(bank);
    Peer& leaver = Enter();
    Peer& quitter = Enter();
    leaver.SendPacket(Gift());
    leaver.Leave();
    quitter.SendPacket(Gift());
    quitter.SendQuit();
    Settle();
    EXPECT_EQ(gifts, 2);
    EXPECT_THAT(leaver.Heard(), ElementsAre("packet 50000", "left: "));
}

TEST_F(RoomFaults, APacketJustAfterAJoinTakesEffectWhereTheJoinHasLed) {
    RoomType bank = Bank();
    std::vector<const Scene*> placesOfGifts;
    bank.OnMessage<sample::C_GIVE>(
        [&](GameObject avatar, const sample::C_GIVE&) { placesOfGifts.push_back(&avatar.GetScene()); });
    bank.emptyTimeout = 1min;
    sample::AddSamplePackets(*server);
    StartWith(bank);
    Peer& peer = Enter();
    const Scene* first = &SceneOf(peer);

    peer.Join({"no such type"});
    peer.SendPacket(Gift());
    peer.Join({.type = "yard", .mode = RoomRequest::Mode::Create});
    peer.SendPacket(Gift());
    Tick(2);
    EXPECT_THAT(std::exchange(placesOfGifts, {}), ElementsAre(first, &SceneOf(peer)));

    peer.Leave();
    peer.SendPacket(Gift());
    peer.Join({"yard"});
    Tick(2);
    EXPECT_THAT(placesOfGifts, IsEmpty());
}

TEST_F(RoomFaults, ASaveThatLacksThePlayersStateIsNotAcknowledged) {
    RoomType bank = Bank();
    bank.saveState = [](GameObject avatar) {
        return avatar.Get<Gold>()->coins == 13 ? throw Error("unlucky") : "fine";
    };
    std::vector<std::string> saved;
    bank.onSaved = [&](const RoomContext&, GameObject, const std::string& tag) { saved.push_back(tag); };
    StartWith(bank);
    Peer& ann = Enter();
    const Peer& bob = Enter();
    AvatarOf(ann).Get<Gold>()->coins = 13;
    SceneOf(ann).GetWorld().Send(SaveNow{AvatarOf(ann).Id(), "ann"});
    SceneOf(ann).GetWorld().Send(SaveNow{AvatarOf(bob).Id(), "bob"});
    Tick(2);
    EXPECT_THAT(saved, ElementsAre("bob"));
}

TEST_F(RoomFaults, AFailedCheckpointKeepsTheLastGoodOneAsideAndFailsTheStop) {
    StartWith(LastingBank());
    Peer& peer = Enter();
    SceneOf(peer).GetWorld().Send(SaveNow{});
    Tick();
    const std::string id = peer.Room()->id;
    const std::string good = Stored(Shelf::Checkpoints, id);

    AvatarOf(peer).Add<Unregistered>();
    EXPECT_FALSE(server->Stop());
    EXPECT_THAT(log.Text(), Not(HasSubstr(" saved at ")));
    EXPECT_EQ(ReadWholeFile(config.dataDir + "/damaged/" + id + ".checkpoint", 1 << 20), good);
}

TEST_F(RoomFaults, AComponentThatCannotBeSavedIsReportedWithTheFirstPlayer) {
    RoomType bank = LastingBank();
    bank.onCreate = [](const RoomContext& room) { room.scene.Create("statue").Add<Unregistered>(); };
    StartWith(bank);
    Enter();
    EXPECT_THAT(log.Text(), testing::ContainsRegex("cannot be checkpointed.*Unregistered"));
}

TEST_F(RoomFaults, AFieldWhoseReaderThrowsCostsOnlyThatField) {
    const auto share = [](const Gold& gold) { return gold.coins == 13 ? throw Error("unlucky") : gold.coins; };
    Define().Replication().AddComponent<Gold>("Gold", {{"share", share}, {"coins", &Gold::coins}});
    StartWith(Bank());
    Peer& peer = Enter();
    for (const auto& [coins, seenShare] : {std::pair(13, 0), std::pair(13, 0), std::pair(14, 14)}) {
        AvatarOf(peer).Get<Gold>()->coins = coins;
        SceneOf(peer).GetWorld().Send(SaveNow{});
        Tick();
        EXPECT_EQ(peer.FindKind("Avatar")->Get("Gold").Number("coins"), coins);
        EXPECT_EQ(peer.FindKind("Avatar")->Get("Gold").Number("share"), seenShare);
        EXPECT_EQ(CoinsOf(peer), std::to_string(coins));
    }
    const std::string text = log.Text();
    EXPECT_THAT(text, HasSubstr("Gold.share threw"));
    EXPECT_EQ(text.find("unlucky"), text.rfind("unlucky"));
}

TEST_F(RoomFaults, AJoinThatThrowsLeavesNoObjectBehind) {
    RoomType yard = Yard();
    yard.onJoin = [join = yard.onJoin](const RoomContext& room, const PlayerInfo& player) {
        const GameObject avatar = join(room, player);
        if (player.name.starts_with("Late")) throw Error("too late");
        return avatar;
    };
    StartWith(yard);
    Peer& first = Enter();
    Peer& late = Connect({.name = "Late"});
    late.Join({"yard"});
    Tick();
    EXPECT_THAT(late.Heard(), ElementsAre("refused: too late"));
    EXPECT_THAT(log.Text(), HasSubstr("onJoin refused " + late.Name() + ": too late"));
    EXPECT_EQ(first.GetWorld().Things().size(), 1U);
    EXPECT_TRUE(AvatarOf(first));
}

TEST_F(RoomFaults, ARoomThatCouldNotStartNeverTicks) {
    RoomType broken = Yard();
    broken.emptyTimeout = RoomType::kStaysOpen;
    broken.onCreate = [](const RoomContext&) { throw Error("no map"); };
    StartWith(broken);
    server->CreateRoom({"yard"});
    Tick(5);
    EXPECT_THAT(log.Text(), HasSubstr("no map"));
    EXPECT_EQ(counters["rooms.ticks"].Value(), 0U);
}

TEST_F(RoomFaults, ARestoredRoomWarnsOfAMapThatHasChangedForAsLongAsItKeepsTheOldOne) {
    config.assetsDir = folder.File("");
    const auto launchWithCrateAt = [&](int x) {
        WriteWholeFile(folder.File("cellar.tmj"),
                       fmt::format(R"({{"type": "map", "orientation": "orthogonal", "width": 9, "height": 9,
                           "tilewidth": 16, "tileheight": 16, "tilesets": [], "layers": [{{"type": "objectgroup",
                           "name": "Walls", "objects": [{{"id": 1, "x": {}, "y": 0, "width": 8, "height": 8}}]}}]}})",
                                   x));
        Stop();
        RoomType bank = LastingBank();
        bank.maps = {"cellar.tmj"};
        bank.onCreate = [](const RoomContext& room) { PlaceMap(room.scene, room.resources.GetMap("cellar.tmj")); };
        StartWith(bank);
        server->CreateRoom({"yard"});
        Tick();
        return counters["checkpoints.old_map"].Value();
    };
    EXPECT_EQ(launchWithCrateAt(40), 0U);
    EXPECT_EQ(launchWithCrateAt(40), 0U);
    EXPECT_EQ(launchWithCrateAt(80), 1U);
    EXPECT_EQ(launchWithCrateAt(80), 2U);
    EXPECT_THAT(log.Text(), HasSubstr("cellar.tmj has changed"));
}

TEST_F(RoomFaults, ARequestThatIsRepeatedWhileItIsUnderWayHasNoSecondEffect) {
    StartWith(Yard());
    Peer& other = Enter();
    Peer& hasty = Connect();
    hasty.Join({"yard"});
    hasty.Join({"yard"});
    // Both reach the lobby before it runs.
    for (int turn = 0; turn < 30; ++turn) {
        peers.back().second->Turn();
        server->GetNetwork().Turn();
    }
    Tick();
    EXPECT_THAT(hasty.Heard(), testing::UnorderedElementsAre("joined yard", HasSubstr("on the way there already")));
    EXPECT_EQ(hasty.Room()->id, other.Room()->id);
}

TEST_F(RoomFaults, TheControlsAreLetGoASecondAfterTheLastInput) {
    StartWith(Yard());
    Peer& peer = Enter();
    peer.Walk(1000, 0, 1);
    Tick(15);
    EXPECT_TRUE(AvatarOf(peer).Get<PlayerInput>()->IsHeld(1));
    Tick(10);
    EXPECT_FALSE(AvatarOf(peer).Get<PlayerInput>()->IsHeld(1));
    EXPECT_EQ(AvatarOf(peer).Get<PlayerInput>()->move, Vec2());

    peer.Walk(0, 0, 1);
    Tick();
    EXPECT_TRUE(AvatarOf(peer).Get<PlayerInput>()->IsHeld(1));
}

TEST_F(RoomFaults, TheLimitOnEmptyRoomsSparesARestoredZoneAndARoomWithAReservation) {
    const auto launch = [&] {
        RoomType cave = Yard("cave");
        cave.emptyTimeout = RoomType::kStaysOpen;
        Define().AddRoomType(cave);
        StartWith(LastingBank());
    };
    launch();
    server->CreateRoom({"yard"});
    Tick();
    Stop();
    launch();

    Peer& invited = Connect();
    Peer& host = Enter({.type = "cave", .mode = RoomRequest::Mode::Create, .reserveFor = {invited.Id()}});
    const std::string reserved = host.Room()->id;
    for (int visit = 0; visit < 70; ++visit) {
        clock.Advance(1ms);
        server->MovePlayer(host.Id(), {.type = "cave", .mode = RoomRequest::Mode::Create});
        Settle();
    }
    invited.ListRooms();
    Settle();
    EXPECT_EQ(invited.listed.size(), std::size_t{64 + 3});
    EXPECT_EQ(invited.listed[0].type, "yard");
    EXPECT_EQ(invited.listed[1].id, reserved);
}

}  // namespace
}  // namespace tickroom::test
