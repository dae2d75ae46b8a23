#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "Protocol/Messages.h"

namespace tickroom::detail {

inline constexpr std::size_t kMaxOptions = 32;

// What a client is told of options that are not within the limits.
std::string DescribeOptionLimits();

// Throws Refusal if a room type's name or its options are too long, too many, or not plain text.
void RequireValidOptions(std::string_view type, const Options& options);

}  // namespace tickroom::detail
