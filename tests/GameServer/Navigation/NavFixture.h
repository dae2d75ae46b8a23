#pragma once

#include <gmock/gmock.h>

#include <chrono>
#include <memory>
#include <string>
#include <utility>

#include "GameServer/Navigation/NavCache.h"
#include "GameServer/Room/GameDefinition.h"
#include "GameServer/Scene/NavAgent.h"
#include "ServerCore/Base/Files.h"
#include "tests/Support/Fixture.h"
#include "tests/Support/TestEnvironment.h"

namespace tickroom::test {

inline std::string LevelFolder() {
    return FixturePath("GameServer/Navigation/fixtures");
}

// A yard at a height of 0. A ramp rises from x = 400 to x = 1000, at y = 400, to a bridge that is 300 high and runs
// along x = 1200 to y = 1600. The bridge has a doorway at y = 1300.
inline std::shared_ptr<const NavMesh> BakeTwoStoreys(GameDefinition& game) {
    return game.BakeLevel("two-storeys.obj", {LevelAxes::Engine::Unreal}, {.doors = {"Door"}});
}

// A square of 2,000 around the origin, which a wall along x = 0 parts from y = -1000 to y = 600. The wall has a doorway
// at y = -500.
inline detail::NavSource PartedSquare() {
    return {.area = {{-1000, -1000}, {1000, 1000}},
            .walls = {Shape::Box({0, -800}, {20, 400}), Shape::Box({0, 100}, {20, 1000})},
            .doorways = {{Shape::Box({0, -500}, {20, 200})}}};
}

class NavScene : public testing::Test {
protected:
    ~NavScene() override { EXPECT_EQ(log.Text(), ""); }

    Scene& Open(std::shared_ptr<const NavMesh> given) {
        mesh = std::move(given);
        scene = MakeScene();
        return *scene;
    }
    Scene& Open(const detail::NavSource& source) { return Open(detail::NavCache().Get(source)); }
    std::unique_ptr<Scene> MakeScene() {
        return std::make_unique<Scene>(log, SceneOptions{.fixedStep = std::chrono::milliseconds(50), .navMesh = mesh});
    }

    GameObject Door(Vec2 at, Vec2 size) const {
        const GameObject door = scene->Create("Door", at);
        door.Add(BoxCollider{size});
        return door;
    }
    Handle<NavAgent> Agent(Vec2 at, const NavAgent& agent = {}) const { return scene->Create("Agent", at).Add(agent); }

    void Tick(int count = 1) const {
        for (; count > 0; --count) scene->Tick(std::chrono::milliseconds(50));
    }
    // How many ticks it took, or the most.
    int TickUntil(Handle<NavAgent> agent, AgentStatus status, int most = 400) const {
        int ticks = 0;
        do {
            Tick();
        } while (++ticks < most && agent->Status() != status);
        EXPECT_EQ(agent->Status(), status);
        return ticks;
    }

    CapturedLog log;
    std::shared_ptr<const NavMesh> mesh;
    std::unique_ptr<Scene> scene;
};

}  // namespace tickroom::test
