cmake_minimum_required(VERSION 3.25)
project(Tickroom VERSION 0.1.0 DESCRIPTION "An authoritative game server" LANGUAGES CXX)

option(TICKROOM_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TICKROOM_BUILD_BENCHMARKS "Build the benchmarks" OFF)
if(WIN32)
    set(TICKROOM_CLUSTER OFF)
else()
    option(TICKROOM_CLUSTER "Support PostgreSQL and Redis" ON)
endif()
option(TICKROOM_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
set(TICKROOM_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined or thread")

include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)
include(cmake/BuildDependencies.cmake)
include(cmake/Packets.cmake)

# Within another project, only what that links is built.
if(NOT PROJECT_IS_TOP_LEVEL)
    set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()

add_subdirectory(ServerCore)
add_subdirectory(Protocol)
add_subdirectory(GameServer)
add_subdirectory(Tools)

if(PROJECT_IS_TOP_LEVEL)
    get_property(libraries GLOBAL PROPERTY TICKROOM_LIBRARIES)
    export(TARGETS ${libraries} NAMESPACE tickroom:: FILE TickroomTargets.cmake)
    configure_file(cmake/TickroomConfig.cmake.in TickroomConfig.cmake @ONLY)

    get_property(generation_steps GLOBAL PROPERTY TICKROOM_GENERATION_STEPS)
    add_custom_target(generated)
    add_dependencies(generated ${generation_steps})
    add_custom_target(programs)
    add_dependencies(programs GameServer DummyClient ${libraries})
endif()

if(TICKROOM_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
