// A room of 50 walking players who all see each other, with and without a list of stacks for each. Only the room's own
// work is timed: the inputs, the scene, the frame and each client's packets, which go nowhere.

#include <fmt/format.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "GameServer/Room/GameDefinition.h"
#include "ServerCore/Job/JobSystem.h"
#include "Tools/Bench/RoomRig.h"
#include "Tools/Bench/game/Figures.h"

namespace bench {
namespace {

using namespace tickroom;
using namespace tickroom::detail;

constexpr std::size_t kPlayers = 50;
constexpr Duration kTick = std::chrono::milliseconds(50);

struct Stack {
    std::string item = "a potion";
    std::int64_t count = 1;
};

struct Bag {
    std::vector<Stack> stacks;
};

class CrowdedRoom {
public:
    // With no stacks the game has no list at all.
    CrowdedRoom(std::size_t stacks, ShownTo shownTo) {
        if (stacks > 0)
            game_.Replication().AddList("Bag", &Bag::stacks, {{"item", &Stack::item}, {"count", &Stack::count}},
                                        shownTo);
        const auto spawn = [stacks](const RoomContext& room, const PlayerInfo& player) {
            const GameObject hero = room.scene.Create(player.name, room.scene.GetRandom().Direction() * 300);
            hero.Add(Networked{"Hero"});
            hero.Add(Character{.speed = 100, .radius = 20});
            if (stacks > 0) hero.Add(Bag{std::vector<Stack>(stacks)});
            return hero;
        };
        game_.AddRoomType({.name = "hall", .capacity = kPlayers, .onJoin = spawn});
        room_ = std::make_shared<PlayRoom>(jobs_, game_, RoomStart{.id = "1", .type = "hall", .tickPeriod = kTick},
                                           PlayRoomSettings{.savePeriod = std::chrono::hours(1)}, host_);
        room_->Post(&PlayRoom::Begin, ReplaySink(), std::set<PlayerId>());
        for (PlayerId id = 1; id <= kPlayers; ++id) {
            links_.push_back(std::make_shared<DeafLink>());
            room_->Post(&PlayRoom::Join, PlayRoom::Entrant{.player = {id, "Hero"}, .link = links_.back()});
        }
        room_->Open();
    }

    // In microseconds.
    double TimeATick() {
        ++ticks_;
        const std::int32_t way = ticks_ / 40 % 2 == 0 ? Input::kFullMove : -Input::kFullMove;
        for (const std::shared_ptr<DeafLink>& link : links_) link->Post(Input{.sequence = ticks_, .moveX = way});
        clock_.Advance(kTick);
        const TimePoint began = std::chrono::steady_clock::now();
        jobs_.RunReady();
        return ToSeconds(std::chrono::steady_clock::now() - began) * 1e6;
    }

private:
    NoHost host_;
    ManualClock clock_;
    SilentLogger log_;
    Counters counters_;
    GameDefinition game_{"."};
    JobSystem jobs_{{clock_, log_, counters_}, {.workers = 0}};
    std::vector<std::shared_ptr<DeafLink>> links_;
    std::shared_ptr<PlayRoom> room_;
    std::uint32_t ticks_ = 0;
};

}  // namespace

// The rooms take turns, so that a noisy spell falls on all alike.
Figures MeasureInventories() {
    const std::vector<std::tuple<std::string, std::size_t, ShownTo>> cases{{"no_bag", 0, ShownTo::Owner},
                                                                           {"40_stacks", 40, ShownTo::Owner},
                                                                           {"40_public_stacks", 40, ShownTo::Everyone},
                                                                           {"400_stacks", 400, ShownTo::Owner}};
    std::deque<CrowdedRoom> rooms;
    for (const auto& [name, stacks, shownTo] : cases) rooms.emplace_back(stacks, shownTo);
    std::vector<std::vector<double>> times(cases.size());
    for (int tick = 0; tick < 20'000; ++tick) {
        for (std::size_t index = 0; index < cases.size(); ++index) times[index].push_back(rooms[index].TimeATick());
    }
    Figures figures{{"tick_us_no_bag", Quantile(times[0], 0.5)}};
    for (std::size_t index = 1; index < cases.size(); ++index) {
        figures[fmt::format("tick_percent_added_by_{}", std::get<0>(cases[index]))] =
            100 * (Quantile(times[index], 0.5) / Quantile(times[0], 0.5) - 1);
    }
    return figures;
}

}  // namespace bench
