// Script::FindNearest, and the physics that a scene shares with workers.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "GameServer/Ecs/Workers.h"
#include "tests/GameServer/Scene/SceneFixture.h"

namespace tickroom::test {
namespace {

constexpr std::uint8_t kPreyLayer = 1;
constexpr Search kHunt{.range = 500, .mask = 1U << kPreyLayer, .hiddenBy = 1};

class SearchTest : public SceneTest {
protected:
    GameObject AddPrey(const std::string& name, Vec2 position) {
        const GameObject prey = scene_.Create(name, position);
        prey.Add(CircleCollider{.radius = 10, .layer = kPreyLayer});
        return prey;
    }

    void Ask(Probe& probe, const Search& search = kHunt) {
        probe.FindNearest(search, [this, asker = probe.Object().Name()](GameObject found) {
            answers_ += asker + ":" + (found ? found.Name() : "nobody") + " ";
        });
    }

    std::string Answers() { return std::exchange(answers_, {}); }

    std::string answers_;
};

TEST_F(SearchTest, FindsTheNearestThatIsInRangeInTheLayersAndInSight) {
    const GameObject hunter = Watched("hunter");
    hunter.Add(CircleCollider{.radius = 10, .layer = kPreyLayer});
    Probe& probe = *hunter.Get<Probe>();
    AddPrey("beyond", {0, 511});
    scene_.Create("bush", {0, -20}).Add(CircleCollider{.radius = 5, .layer = 2});
    Ask(probe);
    EXPECT_EQ(Answers(), "hunter:nobody ");

    AddPrey("far", {0, -505});
    AddPrey("near", {200, 0});
    Ask(probe);
    EXPECT_EQ(Answers(), "hunter:near ");

    scene_.Create("wall", {100, 0}).Add(BoxCollider{{10, 100}});
    Ask(probe);
    Ask(probe, {.range = 500, .mask = kHunt.mask});
    Ask(probe, {.range = 500, .mask = kHunt.mask, .hiddenBy = kHunt.mask});
    EXPECT_EQ(Answers(), "hunter:far hunter:near hunter:near ");
}

TEST_F(SearchTest, ThoseOfUpdatesAreAnsweredInOrderBeforeLateUpdateAndSeeAllThatUpdatesDid) {
    const GameObject prey = AddPrey("prey", {9000, 0});
    Watched("a");
    Watched("b");
    On("a.Update", [&](Probe& it) { Ask(it); });
    On("b.Update", [&](Probe& it) {
        Ask(it);
        EXPECT_EQ(answers_, "");
        prey.SetPosition({100, 0});
    });
    On("a.LateUpdate", [&](Probe&) { answers_ += "late"; });
    Tick();
    EXPECT_EQ(Answers(), "a:prey b:prey late");
}

TEST_F(SearchTest, AScriptThatHasGoneOrIsDisabledGetsNoAnswer) {
    for (const std::string name : {"destroyed", "removed", "disabled", "kept"}) {
        Watched(name);
        On(name + ".Update", [&](Probe& it) { Ask(it); });
    }
    Watched("last");
    On("last.Update", [&](Probe&) {
        scene_.Find("destroyed").Destroy();
        scene_.Find("removed").Remove<Probe>();
        scene_.Find("disabled").Get<Probe>().SetEnabled(false);
    });
    Tick();
    EXPECT_EQ(Answers(), "kept:nobody ");
}

TEST_F(SearchTest, AnAnswerThatThrowsOrSearchesWithoutEndDisablesOnlyItsScript) {
    const GameObject thrower = Watched("thrower");
    const GameObject endless = Watched("endless");
    Watched("kept");
    On("thrower.Update", [](Probe& it) { it.FindNearest(kHunt, [](GameObject) { throw Error("oops"); }); });
    const std::function<void(GameObject)> again = [&](GameObject) { endless.Get<Probe>()->FindNearest(kHunt, again); };
    On("endless.Update", [&](Probe&) { again({}); });
    On("kept.Update", [&](Probe& it) { Ask(it); });
    Tick();
    EXPECT_EQ(Answers(), "kept:nobody ");
    EXPECT_THAT(Errors(), testing::AllOf(HasSubstr("oops"), HasSubstr("more than 100 deep")));
    EXPECT_FALSE(thrower.Get<Probe>().IsEnabled());
    EXPECT_FALSE(endless.Get<Probe>().IsEnabled());
}

TEST_F(SearchTest, RefusesABadRange) {
    EXPECT_THROW(Ask(*Watched("a").Get<Probe>(), {.range = -1}), Error);
}

// Each offer gets a thread of its own.
class EagerWorkers final : public Workers {
public:
    EagerWorkers() = default;
    EagerWorkers(const EagerWorkers&) = delete;
    EagerWorkers& operator=(const EagerWorkers&) = delete;
    ~EagerWorkers() override {
        for (std::thread& thread : threads) thread.join();
    }

    std::size_t HelperCount() const override { return 1; }
    // With one helper, no two offers are made at once.
    void Offer(std::function<bool()> help) override {
        threads.emplace_back([work = std::move(help)] {
            while (work()) {
            }
        });
    }

    std::vector<std::thread> threads;
};

class Chaser : public Script {
public:
    void Update() override {
        FindNearest({.range = 80}, [this](GameObject found) {
            if (found) Get<Rigidbody>()->velocity = found.Position() - Object().Position();
        });
    }
};

TEST(SharedScene, HasTheSameHashWithWorkersAsWithout) {
    const auto run = [](Workers* workers) {
        CapturedLog log;
        const auto registry = std::make_shared<SceneRegistry>();
        registry->AddScript<Chaser>("Chaser");
        Scene scene(log, {.registry = registry, .systems = {.workers = workers}});
        for (int count = 0; count < 3000; ++count) {
            const Vec2 place{scene.GetRandom().Between(0.0F, 2000.0F), scene.GetRandom().Between(0.0F, 2000.0F)};
            const GameObject object = scene.Create("", place);
            object.Add(CircleCollider{15});
            if (count % 10 == 0) continue;
            object.Add<Rigidbody>();
            object.AddScript<Chaser>();
        }
        for (int tick = 0; tick < 4; ++tick) scene.Tick(20ms);
        EXPECT_GT(scene.Physics().Contacts().size(), 1000U);
        EXPECT_EQ(log.Text(), "");
        return scene.Hash();
    };
    EagerWorkers workers;
    EXPECT_EQ(run(&workers), run(nullptr));
    EXPECT_FALSE(workers.threads.empty());
}

}  // namespace
}  // namespace tickroom::test
