tickroom_add_library(Protocol SOURCES PacketCodec.cpp PUBLIC tickroom::Base protobuf::libprotobuf)

# A library apart, so that a game with a package Protocol of its own can leave it out.
tickroom_add_library(ClassicProtocol)
tickroom_generate_packets(TickroomClassicProtocol PROTO Protocol.proto LOCK Protocol.lock
    OUTPUT ClassicServerHandler NAMESPACE tickroom RECV C2S_ SEND S2C_
    STUBS ../GameServer/Host/ClassicHandlers.cpp)
tickroom_generate_packets(TickroomClassicProtocol PROTO Protocol.proto LOCK Protocol.lock
    OUTPUT ClassicClientHandler NAMESPACE tickroom RECV S2C_ SEND C2S_ SESSION tickroom::ClassicClient
    STUBS ../Tools/DummyClient/ClassicClient.cpp)
