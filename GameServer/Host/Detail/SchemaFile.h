#pragma once

#include <string>

#include "Protocol/Messages.h"

namespace tickroom::detail {

// The JSON of `print-schema`, which docs/typed-state.md describes.
std::string FormatSchema(const Schema& schema);

}  // namespace tickroom::detail
