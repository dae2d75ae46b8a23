tickroom_add_tests(DummyClientTests LABEL core SOURCES DummyClient/DummyClientTests.cpp LIBRARIES tickroom::Bots
                   tickroom::ClassicReplication)
