#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

#include "GameServer/Console/ConsoleJson.h"
#include "GameServer/Ecs/SaveWriter.h"
#include "GameServer/Replication/ReplicatedNames.h"

namespace tickroom::detail {

// What the function saves, as a JSON object. A member has the name that the engine or the replication schema has for
// it, and otherwise its place in the list of saved members, such as "#2". The names may be null. Values
// past the limit are only counted.
ConsoleJson SavedAsJson(std::string_view typeName, const ReplicatedNames* names, std::size_t maxValues,
                        const std::function<void(SaveWriter&)>& save);

// JSON has no infinity, and JavaScript rounds whole numbers beyond 2^53, so these give such numbers as strings.
ConsoleJson ExactJson(double number);
ConsoleJson ExactJson(std::int64_t number);
ConsoleJson ExactJson(std::uint64_t number);
ConsoleJson ExactJson(Entity entity);

}  // namespace tickroom::detail
