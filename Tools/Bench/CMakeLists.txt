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

tickroom_add_program(bench_jobs SOURCES jobs/main.cpp LIBRARIES tickroom::Job tickroom_dependency::Boost benchmark::benchmark_main)

tickroom_add_program(bench_lobby SOURCES lobby/main.cpp lobby/restore.cpp
                     LIBRARIES tickroom::Host tickroom::Lobby benchmark::benchmark_main)

tickroom_add_program(bench_game SOURCES game/inventory.cpp game/leaderboard.cpp game/main.cpp
                     LIBRARIES tickroom::Room tickroom::Store)

tickroom_add_program(bench_codec SOURCES codec/Workloads.cpp codec/main.cpp LIBRARIES tickroom::Room)

tickroom_add_program(bench_crowd SOURCES crowd/Crowd.cpp crowd/main.cpp LIBRARIES tickroom::SampleGame)
add_custom_target(bench_shares)
add_dependencies(bench_shares bench_crowd)

tickroom_add_program(bench_navigation SOURCES navigation/main.cpp LIBRARIES tickroom::Scene)

tickroom_add_program(bench_net SOURCES net/BareAsio.cpp net/BarePeer.cpp net/BareUring.cpp net/main.cpp
    LIBRARIES tickroom::EngineProtocol tickroom::Io tickroom_dependency::Boost tickroom_dependency::Uring)
add_library(count_allocations MODULE net/CountAllocations.cpp)
tickroom_apply_settings(count_allocations)
set_target_properties(count_allocations PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_dependencies(bench_net count_allocations)
