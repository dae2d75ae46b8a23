# Header-only libraries that Tickroom's own sources use. Link them as $<BUILD_INTERFACE:...>, so that a game needs none.

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(TICKROOM_BEAST_INCLUDE_DIR boost/beast/http.hpp REQUIRED)
if(NOT WIN32)
    find_package(Boost 1.74 REQUIRED)
endif()
