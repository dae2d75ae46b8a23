tickroom_add_program(bench_threads SOURCES threads/main.cpp LIBRARIES tickroom::Classic)

# Debian lacks EnTT, so scripts/bench fetches it for this suite alone.
find_package(benchmark REQUIRED)
find_package(EnTT 3.16 QUIET)
if(EnTT_FOUND)
    tickroom_add_program(bench_ecs
        SOURCES ecs/EnttBench.cpp ecs/ParallelBench.cpp ecs/PlainBench.cpp ecs/TickroomBench.cpp
        LIBRARIES tickroom::Room EnTT::EnTT benchmark::benchmark_main)
endif()

find_package(box2d REQUIRED)
tickroom_add_program(bench_physics SOURCES physics/main.cpp LIBRARIES tickroom::Physics box2d::box2d benchmark::benchmark_main)
