# The chat example is built from its own CMakeLists.txt. The targets that it asks for exist already, so the package
# that it finds is an empty one.
set(Tickroom_DIR ${CMAKE_CURRENT_BINARY_DIR}/package)
file(CONFIGURE OUTPUT ${Tickroom_DIR}/TickroomConfig.cmake CONTENT "")
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/chat chat)
tickroom_apply_settings(ChatServer)

add_subdirectory(tavern)

# The page's server and client have a `main` of their own, so they are built and not run.
tickroom_add_program(ServerCoreManual LIBRARIES tickroom::ServerCore GTest::gtest)
tickroom_add_manual_examples(ServerCoreManual server-core)
tickroom_compile_quickly(ServerCoreManual)
set(proto ${PROJECT_SOURCE_DIR}/examples/chat/Chat.proto)
tickroom_generate_packets(ServerCoreManual PROTO ${proto} OUTPUT ChatHandler RECV C_ SEND S_ SESSION ChatSession)
tickroom_generate_packets(ServerCoreManual PROTO ${proto} OUTPUT ClientHandler RECV S_ SEND C_ SESSION ClientSession)

tickroom_add_tests(PortingTests LABEL porting SOURCES PortingTests.cpp LIBRARIES tickroom::ServerCore)
foreach(topic chat tavern manual)
    tickroom_add_pytest(Porting.${topic} LABEL porting PATH test_${topic}.py)
endforeach()
