add_library(PlaySupport STATIC PlayFixture.cpp)
target_link_libraries(PlaySupport PUBLIC tickroom::Client tickroom::SampleGame TestSupport GTest::gmock)
tickroom_apply_settings(PlaySupport)
tickroom_compile_quickly(PlaySupport)

tickroom_add_tests(PlayTests LABEL play
    SOURCES ClientTests.cpp CostTests.cpp LobbyTests.cpp MatchmakerTests.cpp ReconnectorTests.cpp ReplayTests.cpp
            ReplicationTests.cpp SampleGameTests.cpp ViewModelTests.cpp WithoutExceptions.cpp
    LIBRARIES PlaySupport)
set_property(SOURCE WithoutExceptions.cpp PROPERTY COMPILE_OPTIONS "$<IF:$<BOOL:${MSVC}>,/GR-,-fno-exceptions;-fno-rtti>")
tickroom_add_manual_examples(PlayTests rooms)

tickroom_add_tests(LaneTests LABEL play
    SOURCES CodecTests.cpp CrowdTests.cpp JitterTests.cpp LaneTests.cpp ${PROJECT_SOURCE_DIR}/Tools/Bench/crowd/Crowd.cpp
    LIBRARIES PlaySupport tickroom::Login)

tickroom_add_tests(DurabilityTests LABEL durability
    SOURCES AccountTests.cpp LoginTests.cpp RestartTests.cpp RoomFaultTests.cpp StoreTests.cpp
    LIBRARIES PlaySupport tickroom::Social)

if(builds_threadless_tests)
    tickroom_add_tests(OutOfMemoryTests LABEL durability SOURCES OutOfMemoryTests.cpp LIBRARIES PlaySupport)
endif()
