#pragma once

#include <span>
#include <string_view>

namespace tickroom::detail {

struct PageFile {
    std::string_view name;
    std::string_view contents;
};

// The files of Tools/WebClient/console. The build compiles them in, so that every game's server has them.
std::span<const PageFile> ConsolePageFiles();

}  // namespace tickroom::detail
