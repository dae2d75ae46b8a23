find_package(GTest REQUIRED)
include(GoogleTest)

# tickroom_add_tests(Name LABEL label SOURCES ... LIBRARIES ...) builds bin/Name and gives CTest each of its tests.
function(tickroom_add_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "LABEL" "SOURCES;LIBRARIES")
    tickroom_add_program(${name} SOURCES ${ARG_SOURCES} LIBRARIES ${ARG_LIBRARIES} GTest::gmock GTest::gtest_main)
    if(NOT MSVC)
        # Optimising test bodies costs more build time than it saves in running them.
        target_compile_options(${name} PRIVATE -O0)
    endif()
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                         PROPERTIES LABELS ${ARG_LABEL} TIMEOUT 120)
endfunction()

add_subdirectory(GameServer/Ecs)
