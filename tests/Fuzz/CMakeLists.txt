add_library(FuzzTargets STATIC FuzzDatagrams.cpp FuzzFrames.cpp FuzzLogins.cpp FuzzMaps.cpp FuzzProxies.cpp FuzzRoomFiles.cpp FuzzSnapshots.cpp)
target_link_libraries(FuzzTargets PUBLIC PlaySupport tickroom::Classic tickroom::Http tickroom::Login)
tickroom_apply_settings(FuzzTargets)
tickroom_compile_quickly(FuzzTargets)

tickroom_add_tests(FuzzTests LABEL play SOURCES FuzzTests.cpp LIBRARIES FuzzTargets)

# Every build compiles the entry points; only one with libFuzzer can link them.
add_library(FuzzerEntry OBJECT Fuzzer.cpp)
target_link_libraries(FuzzerEntry PUBLIC FuzzTargets)
tickroom_apply_settings(FuzzerEntry)
if(TICKROOM_SANITIZE MATCHES fuzzer)
    add_executable(Fuzzer)
    target_link_libraries(Fuzzer PRIVATE FuzzerEntry)
    target_link_options(Fuzzer PRIVATE -fsanitize=fuzzer)
endif()
