tickroom_add_library(Client
    SOURCES Client.cpp Conversation.cpp Reconnector.cpp SnapshotReceiver.cpp
            Detail/ClientLane.cpp Detail/InputClock.cpp Detail/Interpolator.cpp Detail/OpenSslCipher.cpp
            Detail/Predictor.cpp Detail/SocketTransport.cpp
    PUBLIC tickroom::EngineProtocol tickroom::Physics
    PRIVATE tickroom::Net tickroom_dependency::OpenSSL)
