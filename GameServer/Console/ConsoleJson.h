#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace tickroom::detail {

using ConsoleJson = nlohmann::ordered_json;

// A game's strings need not be UTF-8. Without an indent, the text is one line.
inline std::string JsonText(const ConsoleJson& json, int indent = -1) {
    return json.dump(indent, ' ', false, ConsoleJson::error_handler_t::replace);
}

}  // namespace tickroom::detail
