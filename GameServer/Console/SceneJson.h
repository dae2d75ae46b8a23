#pragma once

#include <string>

#include "GameServer/Console/ConsoleJson.h"
#include "GameServer/Replication/ReplicationSchema.h"
#include "GameServer/Scene/Scene.h"

namespace tickroom::detail {

// One object, with the values of its components and scripts. The id is as ToString gives it. Throws Failure if there is
// no such object. It changes nothing, but calls the Save of the object's scripts.
ConsoleJson ObjectAsJson(Scene& scene, const ReplicationSchema& schema, const std::string& id);

// The same for every object, in the order of their ids, and for the registered singletons.
ConsoleJson SceneAsJson(Scene& scene, const ReplicationSchema& schema);

}  // namespace tickroom::detail
