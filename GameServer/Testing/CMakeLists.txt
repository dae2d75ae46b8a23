# Apart, so that the tests of ServerCore need not link a game server.
tickroom_add_library(FakeNetwork
    SOURCES Detail/FakeCore.cpp Detail/FakeDatagrams.cpp Detail/FakeLine.cpp Detail/FakeNetwork.cpp Detail/FakeWire.cpp
    PUBLIC tickroom::Io)

tickroom_add_library(Testing
    SOURCES TestPlayer.cpp TestServer.cpp
            Detail/TestClient.cpp Detail/TestConfig.cpp Detail/TestRig.cpp Detail/TestTransport.cpp
    PUBLIC tickroom::Client tickroom::Host
    PRIVATE tickroom::Admin tickroom::FakeNetwork)
