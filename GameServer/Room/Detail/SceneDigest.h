#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "GameServer/Scene/Scene.h"

namespace tickroom::detail {

// Short hashes of a scene's parts, which a replay keeps beside each hash of the whole. One list cuts the scene by type
// and the other by object, so together they show where two scenes differ, at two bytes for each object.
struct SceneDigest {
    static SceneDigest Of(Scene& scene);

    // Of all values of each component, script and singleton, by its name.
    std::map<std::string, std::uint32_t> types;
    // Of each entity, in the order of their ids.
    std::vector<std::uint16_t> objects;
};

// In words, such as "'Ann' (12v3) differs in Score". Empty if the digest shows no difference.
std::string DescribeDifference(const SceneDigest& recorded, Scene& scene);

}  // namespace tickroom::detail
