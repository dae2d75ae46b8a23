#include "GameServer/Scene/Script.h"

#include "GameServer/Scene/Scene.h"

namespace tickroom {

Scene& Script::GetScene() const {
    return object_.GetScene();
}

const SceneTime& Script::Time() const {
    return GetScene().Time();
}

}  // namespace tickroom
