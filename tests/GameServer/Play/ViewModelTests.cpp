// Random play, in which every snapshot of every client is held against the scene itself. Clients of both
// forms share the rooms, and those with a lane have a network that loses, repeats and reorders.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "GameServer/Room/RoomCommands.h"
#include "tests/GameServer/Play/PlayFixture.h"

namespace tickroom::test {
namespace {

constexpr float kRadius = 400;
constexpr float kHysteresis = 60;

struct Mark {
    int serial = 0;
    int team = 0;
};
struct Badge {
    float heat = 0;
    std::string label;
};
// Each row has the serial of its thing, so a row that reaches another shows.
struct Slip {
    int serial = 0;
};
struct Slips {
    std::vector<Slip> rows;
};

// As a client should have it.
struct Looks {
    Vec2 position;
    std::optional<std::pair<double, std::string>> badge;
    bool operator==(const Looks&) const = default;
};
struct Fact {
    Looks looks;
    Vec2 position;
    Networked networked;
    Entity entity;
    int team;
    std::size_t slips;
};
using Facts = std::map<int, Fact>;

class ViewModel : public PlayTest, public testing::WithParamInterface<std::uint32_t> {
protected:
    ViewModel() : PlayTest(GetParam()) {
        GameDefinition& game = Define();
        game.Replication().AddComponent<Mark>("Mark", {{"serial", &Mark::serial}});
        game.Replication().AddComponent<Badge>("Badge", {{"heat", &Badge::heat, 0.25}, {"label", &Badge::label}});
        game.Replication().AddList("Slips", &Slips::rows, {{"serial", &Slip::serial}});
        game.AddRoomType(Busy("roomy", 4096));
        game.AddRoomType(Busy("tight", 160));
        game.AddRoomType(Busy("cosy", 4096));
        Start();
        wire.SetDatagramFaults({.lossChance = 0.12, .repeatChance = 0.1, .reorderChance = 0.1});
    }

    RoomType Busy(const std::string& name, std::size_t budgetBytes) {
        RoomType type = Yard(name);
        type.view = {kRadius, kHysteresis, budgetBytes, [](const World& world, Entity avatar, Entity object) {
                         return world.Get<Mark>(avatar).team == world.Get<Mark>(object).team;
                     }};
        type.onCreate = [this, isCosy = name == "cosy"](const RoomContext& room) {
            room.scene.FixedSystems().Add({.name = "Stir"},
                                          [=, this, &scene = room.scene](World&) { Stir(scene, isCosy); });
            room.scene.Systems().Add({.name = "Note"},
                                     [this, &scene = room.scene, id = room.id](World&) { Note(scene, id); });
        };
        type.onJoin = [this, join = type.onJoin](const RoomContext& room, const PlayerInfo& player) {
            EXPECT_TRUE(present_.insert(player.id).second) << "in two rooms";
            const GameObject avatar = join(room, player);
            avatar.SetTag("player");
            avatar.Add(Mark{++lastSerial_, random_.Between(0, 1)});
            return avatar;
        };
        type.onLeave = [this](const RoomContext&, const PlayerInfo& player, GameObject) {
            EXPECT_EQ(present_.erase(player.id), 1U);
        };
        return type;
    }

    // In a cosy room everything is often in view, and most ticks bring only moves: all viewers then share their bytes.
    void Stir(Scene& scene, bool isCosy) {
        if (isStill_) return;
        const std::vector<GameObject> things = scene.FindAllWithTag("thing");
        const std::vector<GameObject> players = scene.FindAllWithTag("player");
        for (std::size_t count = things.size(); count < (isCosy ? 6U : 60U); ++count) {
            const GameObject thing =
                scene.Create("thing", random_.Direction() * random_.Between(0.0F, isCosy ? 100.0F : 700.0F));
            thing.SetTag("thing");
            thing.Add(Networked{"Thing", random_.Chance(0.03F),
                                random_.Chance(0.1F) && !players.empty() ? players[0].Id() : Entity{},
                                random_.Chance(0.2F)});
            if (isCosy && random_.Chance(0.9F)) *thing.Get<Networked>() = {"Thing"};
            thing.Add(Mark{++lastSerial_, random_.Between(0, 1)});
            thing.Add(Slips{{{lastSerial_}}});
            // Long labels make snapshots of several datagrams, and now and then a thing that fits in none.
            if (!isCosy && random_.Chance(0.3F))
                thing.Add(Badge{0, std::string(random_.Chance(0.03F) ? 1500 : 500, 'x')});
        }
        const bool isCalm = scene.Time().tick % 20 > 12;
        for (const GameObject thing : things) {
            switch (isCalm ? -1 : random_.Between(0, 59)) {
                case -1: break;
                case 0: thing.Destroy(); break;
                case 1: thing.SetActive(!thing.IsActiveSelf()); break;
                case 2: thing.Get<Badge>() ? void(thing.Remove<Badge>()) : void(thing.Add(Badge{1, "new"})); break;
                case 3: thing.Get<Mark>()->team ^= 1; break;
                case 4:
                    if (thing.Get<Badge>()) thing.Get<Badge>()->label += "!";
                    break;
                case 5: thing.Get<Slips>()->rows.push_back({thing.Get<Mark>()->serial}); break;
                default:
                    if (random_.Chance(0.6F)) thing.SetPosition(thing.Position() + random_.Direction() * 40);
                    if (thing.Get<Badge>() && random_.Chance(0.3F))
                        thing.Get<Badge>()->heat = random_.Between(-1e6F, 1e6F);
            }
        }
        for (const GameObject player : players) {
            if (random_.Chance(0.01F)) scene.GetWorld().Send(MovePlayer{player.Id(), {AnyType()}});
        }
    }

    void Note(Scene& scene, const std::string& room) {
        Facts& facts = history_[{room, scene.Time().tick}];
        Query<const Mark, const Networked, const Transform, Optional<const Badge>, Without<Inactive>> all(
            scene.GetWorld());
        all.Each(
            [&](Entity entity, const Mark& mark, const Networked& networked, const Transform& at, const Badge* badge) {
                Looks looks{Vec2{std::round(at.position.x * 2), std::round(at.position.y * 2)} / 2};
                if (badge) looks.badge.emplace(std::round(badge->heat * 4.0) / 4, badge->label);
                const auto* slips = scene.GetWorld().TryGet<const Slips>(entity);
                facts[mark.serial] = {looks, at.position, networked, entity, mark.team, slips ? slips->rows.size() : 0};
            });
    }

    void Check(const Peer& peer, std::map<int, Looks>& before) {
        const ReplicatedWorld& world = peer.GetWorld();
        const Facts& facts = history_.at({peer.Room()->id, world.Tick()});
        const auto serialOf = [](const Thing& thing) { return static_cast<int>(thing.Get("Mark").Number("serial")); };
        const Fact& self = facts.at(serialOf(*world.Find(world.Own().thing)));
        const bool hasLane = peer.wiring == Wiring::Lane;
        if (!hasLane || !world.IsPartial()) {
            ASSERT_EQ(peer.Position(), self.position);
        }
        snapshotsByUdp_ += peer.IsOnUdp() ? 1 : 0;

        std::map<int, Looks> shown;
        for (const Thing& thing : world.Things()) {
            Looks& looks = shown[serialOf(thing)] = {{thing.X(), thing.Y()}};
            if (const Record badge = thing.Get("Badge")) looks.badge.emplace(badge.Number("heat"), badge.Text("label"));
            for (const ReplicatedRow& row : thing.Rows("Slips")) ASSERT_EQ(row.Integer("serial"), serialOf(thing));
        }
        std::map<int, Looks> expected;
        for (const auto& [serial, fact] : facts) {
            const Networked& rules = fact.networked;
            // What has entered in a snapshot that was lost has the hysteresis too.
            const float reach = before.contains(serial) || hasLane ? kRadius + kHysteresis : kRadius;
            const Vec2 away = fact.position - self.position;
            const bool isAllowed =
                (!rules.onlyFor || rules.onlyFor == self.entity) && (!rules.asksCanSee || fact.team == self.team);
            if (isAllowed && (rules.isEverywhere || Dot(away, away) <= reach * reach)) expected[serial] = fact.looks;
        }
        // A thing that was off for a while between two snapshots comes back as a new one, without the hysteresis.
        if (std::exchange(lastTicks_[&peer], world.Tick()) + 1 != world.Tick() || hasLane) {
            std::erase_if(expected, [&](const auto& it) {
                return !shown.contains(it.first) && Length(facts.at(it.first).position - self.position) > kRadius;
            });
        }
        if (world.IsPartial()) {
            // Each thing is right, or as it was.
            const auto has = [](const std::map<int, Looks>& map, const auto& entry) {
                return map.contains(entry.first) && map.at(entry.first) == entry.second;
            };
            for (const auto& entry : shown) ASSERT_TRUE(has(expected, entry) || has(before, entry)) << entry.first;
        } else {
            ASSERT_TRUE(shown == expected) << "tick " << world.Tick();
            ++wholeSnapshots_;
        }
        before = shown;
    }

    void AddPeer() {
        wiring = std::array{Wiring::Lane, Wiring::Plain, Wiring::Lane, Wiring::Packed}[peers.size() % 4];
        Peer& peer = Connect();
        const auto before = std::make_shared<std::map<int, Looks>>();
        peer.callbacks.onJoined = [before](std::uint32_t, const RoomInfo&) { before->clear(); };
        peer.callbacks.onSnapshot = [this, &peer, before] { Check(peer, *before); };
        peer.Join({AnyType()});
    }

    std::string AnyType() { return random_.Chance(0.4F) ? "cosy" : random_.Chance(0.6F) ? "roomy" : "tight"; }

    Random random_{GetParam()};
    int lastSerial_ = 0;
    int wholeSnapshots_ = 0;
    int snapshotsByUdp_ = 0;
    bool isStill_ = false;
    std::set<PlayerId> present_;
    std::map<const Peer*, std::uint32_t> lastTicks_;
    std::map<std::pair<std::string, std::uint64_t>, Facts> history_;
};

TEST_P(ViewModel, EachClientHasWhatItShouldSee) {
    for (int count = 0; count < 8; ++count) AddPeer();
    for (int tick = 0; tick < 250 && !HasFailure(); ++tick) {
        if (random_.Chance(0.02F)) AddPeer();
        for (const auto& [peer, network] : peers) {
            if (random_.Chance(0.02F)) peer->isStalled = !peer->isStalled;
            if (random_.Chance(peer->isSessionHeldUp ? 0.3F : 0.03F)) peer->isSessionHeldUp = !peer->isSessionHeldUp;
            if (peer->IsOnUdp() && random_.Chance(0.01F)) peer->ChangeAddress();
            if (random_.Chance(0.002F)) peer->Disconnect(CloseReason::Requested);
            if (random_.Chance(0.01F)) peer->Leave();
            if (random_.Chance(peer->Room() ? 0.005F : 0.1F)) peer->Join({AnyType()});
            for (int inputs = random_.Between(0, 2); inputs > 0; --inputs)
                peer->Walk(random_.Between(-1000, 1000), random_.Between(-1000, 1000));
        }
        // The server stalls too.
        if (random_.Chance(0.02F)) clock.Advance(400ms);
        Tick();
    }

    // Once all is still, each client has all rows of all that it sees.
    isStill_ = true;
    for (const auto& [peer, network] : peers) peer->isStalled = peer->isSessionHeldUp = false;
    wire.SetDatagramFaults({});
    Tick(80);
    for (const auto& [peer, network] : peers) {
        if (!peer->IsConnected() || !peer->Room()) continue;
        const ReplicatedWorld& world = peer->GetWorld();
        EXPECT_FALSE(world.IsPartial());
        const Facts& facts = history_.at({peer->Room()->id, world.Tick()});
        for (const Thing& thing : world.Things())
            EXPECT_EQ(thing.Rows("Slips").size(), facts.at(static_cast<int>(thing.Get("Mark").Number("serial"))).slips);
    }
    EXPECT_GT(snapshotsByUdp_, 100);
    EXPECT_GT(wholeSnapshots_, 300);
    EXPECT_GT(counters["snapshots.partial"].Value(), 0U);
    EXPECT_GT(counters["snapshots.skipped"].Value(), 0U);
    peers.clear();
    server->Stop();
    EXPECT_THAT(present_, IsEmpty());
}

INSTANTIATE_TEST_SUITE_P(Seeds, ViewModel, testing::Values(1, 2, 3, 4));

}  // namespace
}  // namespace tickroom::test
