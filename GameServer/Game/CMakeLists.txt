tickroom_add_library(SampleGame
    SOURCES Combat.cpp Gifts.cpp Hero.cpp LoadRooms.cpp Monster.cpp Pickups.cpp SampleGame.cpp
    PUBLIC tickroom::Host)
tickroom_generate_packets(TickroomSampleGame PROTO Sample.proto LOCK Sample.lock START_ID 50000
    OUTPUT SampleHandler NAMESPACE sample RECV C_ SEND S_ STUBS Gifts.cpp)
tickroom_add_program(GameServer SOURCES main.cpp LIBRARIES tickroom::Classic tickroom::SampleGame)

# The server looks for them relative to itself, so the build folder has the layout of an installation.
set(assets ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}$<$<BOOL:${CMAKE_CONFIGURATION_TYPES}>:/$<CONFIG>>/../share/tickroom/assets)
add_custom_target(sample_assets COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/assets ${assets}
                  COMMENT "Copying the sample's assets" VERBATIM)
add_dependencies(TickroomSampleGame sample_assets)
