add_subdirectory(Ecs)
add_subdirectory(Physics)
add_subdirectory(Scene)
add_subdirectory(Replication)
add_subdirectory(Store)
add_subdirectory(Room)
add_subdirectory(Host)

tickroom_add_bundle(GameServer tickroom::Host)
# A game's own arithmetic is part of its replays too.
target_compile_options(TickroomGameServer INTERFACE $<$<CXX_COMPILER_ID:GNU,Clang>:-ffp-contract=off>)

if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(Game)
endif()
