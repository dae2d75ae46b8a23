#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "ServerCore/Base/Bytes.h"

// A saved scene, in the terms of SaveWriter.
//
//     u32 version, bytes of World::Save
//     the time owed to fixed steps, the loaded and the next scene's names, whether it has started, gravity
//     list of objects, oldest first: entity, name, tag, flags, children, and a list of attachments
//         a component or script: its registered name, flags; a script also has its place in the order, its version,
//         the bytes of its Save, and its open contacts
//     list of invokes, in the order in which they will run
//     list of contacts
//
// A collider is its object's entity and a byte: 0 for its circle, 1 for its box and 2 for its polygon.

namespace tickroom::detail {

struct SceneState;

inline constexpr std::uint32_t kSceneVersion = 1;

std::vector<std::byte> SaveScene(SceneState& scene);
void RestoreScene(SceneState& scene, ConstBytes save);

}  // namespace tickroom::detail
