// A script in a small file of its own compiles in a moment.

#include "Earner.h"

#include "GameServer/Scene/Scene.h"

namespace hill {

constexpr int kPointsPerTick = 1;

void Earner::Update() {
    const tickroom::GameObject summit = GetScene().Find("Summit");
    const float distance = Length(Object().Position() - summit.Position());
    if (distance < summit.Get<const Summit>()->radius) Get<Score>()->carried += kPointsPerTick;
}

}  // namespace hill
