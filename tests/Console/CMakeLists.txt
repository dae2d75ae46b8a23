set(starter ${PROJECT_SOURCE_DIR}/examples/starter)
tickroom_add_program(ConsoleHill SOURCES ConsoleHill.cpp ${starter}/Earner.cpp ${starter}/Hill.cpp
    LIBRARIES tickroom::GameServer)
target_include_directories(ConsoleHill PRIVATE ${starter})
tickroom_generate_packets(ConsoleHill PROTO ${starter}/Hill.proto LOCK ${starter}/Hill.lock
    OUTPUT HillHandler NAMESPACE hill RECV C_ SEND S_)
tickroom_compile_quickly(ConsoleHill)

if(builds_threadless_tests)
    tickroom_add_tests(ConsoleTests LABEL console SOURCES ConsoleTests.cpp
        LIBRARIES PlaySupport tickroom::Console tickroom_dependency::Json)
endif()
tickroom_add_pytest(EndToEnd.Console LABEL console PATH test_routes.py)
tickroom_add_pytest(Web.Console LABEL console PATH ../Tools/WebClient/test_web.py::test_console)
set_tests_properties(Web.Console PROPERTIES RUN_SERIAL ON)
