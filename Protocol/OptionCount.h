#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "ServerCore/Base/Bytes.h"

namespace tickroom::detail {

struct OptionCount {
    std::uint32_t request = 0;
    std::size_t entries = 0;
};

// Counts the entries in the map of a C_JOIN or a C_LIST_ROOMS, far more cheaply than parsing them. Nothing for another
// packet. In a body that is malformed, it counts as far as it can read.
std::optional<OptionCount> CountOptions(std::uint16_t id, ConstBytes body);

}  // namespace tickroom::detail
