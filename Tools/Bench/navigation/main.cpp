// Prints, as lines of a name and a number, what a tick costs while agents chase moving targets among buildings.
//
//     bench_navigation AGENTS

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <exception>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include "GameServer/Navigation/NavCache.h"
#include "GameServer/Scene/NavAgent.h"
#include "GameServer/Scene/Scene.h"
#include "ServerCore/Base/Logger.h"

namespace {

using namespace tickroom;
using namespace std::chrono_literals;

// The town grows with the crowd. Each block has one building, and ten agents who chase one target.
constexpr float kBlockSide = 1200;
constexpr int kAgentsPerTarget = 10;
// Agents start this far from their target at most, and a target runs this far at a time.
constexpr float kRange = 3000;
constexpr int kWarmingTicks = 100;
constexpr int kMeasuredTicks = 600;

template <typename Function>
double MillisecondsOf(const Function& function) {
    const auto began = std::chrono::steady_clock::now();
    function();
    return ToSeconds(std::chrono::steady_clock::now() - began) * 1000;
}

detail::NavSource Town(int blocks, Random& random) {
    const float side = kBlockSide * static_cast<float>(blocks);
    detail::NavSource source{.area = {{}, {side, side}}};
    for (int block = 0; block < blocks * blocks; ++block) {
        const int row = block / blocks;
        const Vec2 centre =
            (Vec2{static_cast<float>(block % blocks), static_cast<float>(row)} + Vec2{0.5F, 0.5F}) * kBlockSide;
        source.walls.push_back(Shape::Box(centre, {random.Between(300.0F, 800.0F), random.Between(300.0F, 800.0F)},
                                          random.Between(0.0F, 30.0F)));
    }
    return source;
}

class Chase {
public:
    Chase(const std::shared_ptr<const NavMesh>& mesh, const Bounds& area, int agents)
        : scene_(log_, {.fixedStep = 50ms, .navMesh = mesh}) {
        for (int count = 0; count < agents / kAgentsPerTarget; ++count) {
            Random& random = scene_.GetRandom();
            const Vec2 start = Near({random.Between(area.min.x, area.max.x), random.Between(area.min.y, area.max.y)});
            // Targets are agents too, and are faster, so that the chase never ends.
            const GameObject target =
                targets_.emplace_back(scene_.Create("Target", start).Add(NavAgent{.speed = 350})).Object();
            for (int chaser = 0; chaser < kAgentsPerTarget; ++chaser)
                chasers_.emplace_back(scene_.Create("Chaser", Near(start)).Add(NavAgent{.stopDistance = 70}))
                    ->Follow(target.Id());
        }
    }

    double Tick() {
        for (const Handle<NavAgent> target : targets_) {
            const AgentStatus status = target->Status();
            if (status != AgentStatus::Moving && status != AgentStatus::Waiting)
                target->GoTo({Near(target.Object().Position())});
        }
        return MillisecondsOf([&] { scene_.Tick(50ms); });
    }

    double ShareThatIs(AgentStatus status) const {
        const auto count =
            std::ranges::count_if(chasers_, [&](Handle<NavAgent> agent) { return agent->Status() == status; });
        return static_cast<double>(count) / static_cast<double>(chasers_.size());
    }

    double MeanDistanceToTarget() const {
        double sum = 0;
        for (const Handle<NavAgent> agent : chasers_)
            sum += Length(scene_.ObjectOf(agent->target).Position() - agent.Object().Position());
        return sum / static_cast<double>(chasers_.size());
    }

private:
    Vec2 Near(Vec2 position) {
        Random& random = scene_.GetRandom();
        return scene_.NearestWalkable({position + random.Direction() * (kRange * random.Fraction())}, 2 * kRange)
            .value_or(Spot{position})
            .position;
    }

    SilentLogger log_;
    Scene scene_;
    std::vector<Handle<NavAgent>> targets_;
    std::vector<Handle<NavAgent>> chasers_;
};

void Measure(int agents) {
    Random random{1};
    const int targets = agents / kAgentsPerTarget;
    const detail::NavSource source = Town(static_cast<int>(std::lround(std::sqrt(targets))), random);
    std::shared_ptr<const NavMesh> mesh;
    fmt::print("bake_ms {}\n", MillisecondsOf([&] { mesh = detail::NavCache().Get(source); }));
    fmt::print("polygons {}\n", mesh->PolygonCount());

    Chase chase(mesh, source.area, agents);
    // Every agent asks for a path in this one.
    fmt::print("first_tick_ms {}\n", chase.Tick());
    int ticks = 1;
    for (; chase.ShareThatIs(AgentStatus::Waiting) > 0.01 && ticks < 1000; ++ticks) chase.Tick();
    fmt::print("ticks_until_99_percent_have_a_path {}\n", ticks);
    for (int tick = 0; tick < kWarmingTicks; ++tick) chase.Tick();

    std::vector<double> times(kMeasuredTicks);
    for (double& time : times) time = chase.Tick();
    std::ranges::sort(times);
    fmt::print("tick_ms {}\n", std::accumulate(times.begin(), times.end(), 0.0) / kMeasuredTicks);
    fmt::print("tick_p99_ms {}\n", times[times.size() * 99 / 100]);
    fmt::print("share_moving {}\n", chase.ShareThatIs(AgentStatus::Moving));
    fmt::print("mean_distance_to_target {}\n", chase.MeanDistanceToTarget());
}

}  // namespace

int main(int argc, char** argv) {
    try {
        Measure(std::stoi(std::vector<std::string>(argv + 1, argv + argc).at(0)));
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "error: %s\n", error.what());
        return 1;
    }
}
