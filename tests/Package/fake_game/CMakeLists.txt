# A game for test_watch.py that builds in a moment.
cmake_minimum_required(VERSION 3.25)
project(Fake C)
set(CMAKE_C_COMPILER_LAUNCHER sh ${PROJECT_SOURCE_DIR}/slow_compiler.sh)

# `tickroom watch` knows a server by this library's name.
add_library(TickroomHost STATIC main.c)
target_compile_definitions(TickroomHost PRIVATE PYTHON="${PYTHON}")
file(CONFIGURE OUTPUT empty.c CONTENT "")
add_executable(FakeServer ${PROJECT_BINARY_DIR}/empty.c)
target_link_libraries(FakeServer TickroomHost)
