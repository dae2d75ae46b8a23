tickroom_add_tests(DummyClientTests LABEL core SOURCES DummyClient/DummyClientTests.cpp LIBRARIES tickroom::Bots
                   tickroom::ClassicReplication)

foreach(topic ids outputs sources building)
    tickroom_add_pytest(PacketGenerator.${topic} LABEL generator PATH PacketGenerator/test_${topic}.py)
endforeach()
