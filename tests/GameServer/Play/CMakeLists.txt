tickroom_add_tests(PlayTests LABEL play
    SOURCES ClientTests.cpp LobbyTests.cpp PlayFixture.cpp ReplayTests.cpp ReplicationTests.cpp SampleGameTests.cpp
            ViewModelTests.cpp WithoutExceptions.cpp
    LIBRARIES tickroom::Client tickroom::Host tickroom::SampleGame TestSupport)
target_compile_definitions(PlayTests PRIVATE TICKROOM_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
set_property(SOURCE WithoutExceptions.cpp PROPERTY COMPILE_OPTIONS "$<IF:$<BOOL:${MSVC}>,/GR-,-fno-exceptions;-fno-rtti>")
tickroom_add_manual_examples(PlayTests rooms)
