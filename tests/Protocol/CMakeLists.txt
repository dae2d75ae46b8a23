tickroom_add_tests(ProtocolTests LABEL core SOURCES PacketCodecTests.cpp LIBRARIES tickroom::ClassicProtocol)
