cmake_minimum_required(VERSION 3.25)
if(NOT TARGET tickroom::GameServer)
    project(Hill CXX)
    enable_testing()
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)  # as an expression, it gets no Debug/ or Release/

    set(TICKROOM_GIT_URL "" CACHE STRING "Build Tickroom from this repository, in place of the installed one")
    set(TICKROOM_GIT_TAG main CACHE STRING "Its branch, tag or commit")
    if(TICKROOM_GIT_URL)
        include(FetchContent)
        FetchContent_Declare(Tickroom GIT_REPOSITORY ${TICKROOM_GIT_URL} GIT_TAG ${TICKROOM_GIT_TAG})
        FetchContent_MakeAvailable(Tickroom)
    else()
        find_package(Tickroom REQUIRED)
    endif()
endif()

# A library, so that the server and the tests share it.
add_library(HillGame STATIC Earner.cpp Hill.cpp)
target_include_directories(HillGame PUBLIC .)
target_link_libraries(HillGame PUBLIC tickroom::GameServer)
# Reading these is most of the time that an edit takes to compile.
target_precompile_headers(HillGame PRIVATE <GameServer/Host/Server.h> <GameServer/Room/GameDefinition.h>
    <google/protobuf/message.h>)
tickroom_generate_packets(HillGame PROTO Hill.proto LOCK Hill.lock
    OUTPUT HillHandler NAMESPACE hill RECV C_ SEND S_ STUBS Hill.cpp)

add_executable(HillServer main.cpp)
target_link_libraries(HillServer PRIVATE HillGame)
include(Files.cmake)

add_executable(HillBots Bots.cpp)
target_link_libraries(HillBots PRIVATE tickroom::Bots)
tickroom_generate_packets(HillBots PROTO Hill.proto LOCK Hill.lock
    OUTPUT BotHandler NAMESPACE hill RECV S_ SEND C_ SESSION hill::Climber STUBS Bots.cpp)

find_package(GTest QUIET)
if(GTest_FOUND)
    add_executable(HillTests tests/HillTests.cpp)
    target_link_libraries(HillTests PRIVATE HillGame tickroom::Testing GTest::gtest_main)
    target_compile_definitions(HillTests PRIVATE HILL_ASSETS="${CMAKE_CURRENT_SOURCE_DIR}/assets")
    tickroom_generate_packets(HillTests PROTO Hill.proto LOCK Hill.lock
        OUTPUT TestHandler NAMESPACE hill RECV S_ SEND C_ MESSAGES_FROM HillGame)
    include(GoogleTest)
    gtest_discover_tests(HillTests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 120)
endif()
