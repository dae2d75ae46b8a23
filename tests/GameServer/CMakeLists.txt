add_subdirectory(Ecs)
add_subdirectory(Play)
add_subdirectory(Resources)
if(builds_threadless_tests)
    add_subdirectory(Features)
    add_subdirectory(Navigation)
    add_subdirectory(Physics)
    add_subdirectory(Scene)
endif()

tickroom_add_tests(GameServerTests LABEL core
    SOURCES Host/ChatLogTests.cpp Host/ConfigTests.cpp Host/ServerTests.cpp Room/PlazaRoomTests.cpp Room/RoomTests.cpp
    LIBRARIES tickroom::Classic tickroom::ClassicRoom tickroom::Bots TestSupport)
