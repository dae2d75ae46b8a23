#include <algorithm>
#include <string>
#include <string_view>

#include "GameServer/Game/Combat.h"
#include "GameServer/Replication/Rewind.h"
#include "GameServer/Scene/Animator.h"
#include "GameServer/Scene/NavAgent.h"

namespace sample {
namespace {

constexpr float kMonsterRadius = 34;
constexpr float kSight = 450;
constexpr float kReach = 95;
constexpr float kPatrolRange = 400;
constexpr float kPatrolSpeed = 110;
constexpr float kChaseSpeed = 290;
constexpr int kBiteDamage = 15;
constexpr float kNoPrey = 1e6F;

// Its Animator is its mind: the states call these functions, and change on the distance to its prey.
class Monster : public Script {
public:
    void Start() override {
        home_ = Object().Position();
        // At its own moment, so that a crowd does not all look in one tick.
        InvokeRepeating("Monster.LookAround", 1ms * GetScene().GetRandom().Between(0, 500), 500ms);
    }

    void LookAround() {
        if (IsAlive(Object()))
            FindNearest({kSight, MaskOf(Heroes), MaskOf(Walls)}, [this](GameObject seen) { ChoosePrey(seen); });
    }

    // It must see its prey to notice it, but then follows it round a corner.
    void ChoosePrey(GameObject seen) {
        const auto distanceTo = [here = Object().Position()](GameObject hero) {
            return IsAlive(hero) ? Length(hero.Position() - here) : kNoPrey;
        };
        float nearest = distanceTo(seen);
        const float known = GetScene().HasNavMesh() ? distanceTo(GetScene().ObjectOf(prey_)) : kNoPrey;
        if (known < std::min(nearest, kSight)) {
            nearest = known;
        } else {
            prey_ = seen.Id();
        }
        Get<Animator>()->Set("distance", nearest);
        if (!prey_) Wander();
    }

    void Wander() {
        Random& random = GetScene().GetRandom();
        const Vec2 toHome = home_ - Object().Position();
        if (Length(toHome) > kPatrolRange) {
            Walk(toHome, kPatrolSpeed);
        } else if (random.Chance(0.25F) || Length(Get<const Rigidbody>()->velocity) < kPatrolSpeed / 2) {
            Walk(random.Direction(), kPatrolSpeed);
        }
    }

    void Pursue(float speed) {
        const GameObject prey = GetScene().ObjectOf(prey_);
        const bool isThere = IsAlive(prey);
        const Vec2 way = isThere ? prey.Position() - Object().Position() : Vec2{};
        Get<Animator>()->Set("distance", isThere ? Length(way) : kNoPrey);
        if (isThere && speed > 0 && GetScene().HasNavMesh()) {
            Chase(prey, speed);
        } else {
            Walk(way, speed);
        }
    }

    void OnAnimationEvent(std::string_view name) override {
        if (name == "Bite" && Get<Animator>()->Get("distance") < 1.5F * kReach)
            Hurt(GetScene().ObjectOf(prey_), kBiteDamage);
    }

    void Die() {
        Walk({}, 0);
        Get<CircleCollider>().SetEnabled(false);
        GetScene().Instantiate("Loot", Object().Position());
        Invoke("Monster.Revive", 8s);
    }

    void Revive() {
        Get<Health>()->points = Get<Health>()->most;
        Object().SetPosition(home_);
        Get<CircleCollider>().SetEnabled(true);
        Get<Animator>()->Play("Patrol");
    }

    void Save(SaveWriter& out) const override { out.Write(home_, prey_); }
    void Load(SaveReader& in) override { in.Read(home_, prey_); }

private:
    // A monster gets its agent at its first chase, and so does one that was saved before there were agents.
    void Chase(GameObject prey, float speed) const {
        const Handle<NavAgent> agent =
            Get<NavAgent>() ? Get<NavAgent>() : Object().Add(NavAgent{.radius = kMonsterRadius});
        agent->speed = speed;
        agent->Follow(prey.Id());
    }

    void Walk(Vec2 way, float speed) const {
        if (const Handle<NavAgent> agent = Get<NavAgent>()) agent->Stop();
        Get<Rigidbody>()->velocity = Normalized(way) * speed;
        if (way != Vec2{}) Get<Transform>()->rotationDegrees = DegreesOf(way);
    }

    Vec2 home_;
    Entity prey_;
};

}  // namespace

void AddMonsters(GameDefinition& game) {
    game.Scenes().AddScript<Monster>("Monster");
    game.Scenes().AddFunction("Monster.LookAround", &Monster::LookAround);
    game.Scenes().AddFunction("Monster.Revive", &Monster::Revive);

    using Test = AnimatorCondition::Test;
    const auto clip = [&](const std::string& name) {
        return game.Resources().LoadClip("clips/slime-" + name + ".json");
    };
    const AnimatorController& mind =
        game.Scenes()
            .AddAnimator("Monster")
            .AddParameter("distance", kNoPrey)
            .AddState({.name = "Patrol", .clip = clip("patrol")})
            .AddState({.name = "Chase",
                       .clip = clip("chase"),
                       .onUpdate = [](GameObject it) { it.Get<Monster>()->Pursue(kChaseSpeed); }})
            .AddState({.name = "Attack",
                       .clip = clip("attack"),
                       .onUpdate = [](GameObject it) { it.Get<Monster>()->Pursue(0); }})
            .AddState(
                {.name = "Dead", .clip = clip("dead"), .onEnter = [](GameObject it) { it.Get<Monster>()->Die(); }})
            .AddTransition({"Patrol", "Chase", {{"distance", Test::Below, kNoPrey}}})
            .AddTransition({"Chase", "Patrol", {{"distance", Test::Equals, kNoPrey}}})
            .AddTransition({"Chase", "Attack", {{"distance", Test::Below, kReach}}})
            .AddTransition({.from = "Attack", .to = "Chase", .afterClip = true});

    game.Scenes().AddPrefab("Monster", [&mind](GameObject monster) {
        monster.Add(Networked{"Monster"});
        monster.Add(Health{60, 60});
        monster.Add(CircleCollider{.radius = kMonsterRadius, .layer = Monsters});
        monster.Add<Rigidbody>();
        monster.Add<Rewindable>();
        monster.Add(Animator(mind));
        monster.AddScript<Monster>();
    });
}

}  // namespace sample
