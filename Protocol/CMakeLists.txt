tickroom_add_library(Protocol SOURCES PacketCodec.cpp PUBLIC tickroom::Base tickroom_dependency::Protobuf)

# A library apart, so that a program which links only the store needs no Protobuf.
tickroom_add_library(Result SOURCES Result.cpp PUBLIC tickroom::Base)
target_link_libraries(TickroomProtocol PUBLIC tickroom::Result)

# A game that builds Tickroom as a subdirectory does not get stubs written into the engine.
if(PROJECT_IS_TOP_LEVEL)
    set(server_stubs STUBS ../GameServer/Classic/ClassicHandlers.cpp)
    set(client_stubs STUBS ../Tools/DummyClient/ClassicClient.cpp)
endif()

# A library apart, so that a game with a package Protocol of its own can leave it out.
tickroom_add_library(ClassicProtocol)
tickroom_generate_packets(TickroomClassicProtocol PROTO Protocol.proto LOCK Protocol.lock
    OUTPUT ClassicServerHandler NAMESPACE tickroom RECV C2S_ SEND S2C_ ${server_stubs})
tickroom_generate_packets(TickroomClassicProtocol PROTO Protocol.proto LOCK Protocol.lock
    OUTPUT ClassicClientHandler NAMESPACE tickroom RECV S2C_ SEND C2S_ SESSION tickroom::ClassicClient ${client_stubs})

tickroom_add_library(EngineProtocol
    SOURCES Bits.cpp DatagramSeal.cpp OptionCount.cpp PackedChanges.cpp PackedReader.cpp PackedWriter.cpp ReplicatedRows.cpp
            ReplicatedWorld.cpp RowsWriter.cpp ServerPackets.cpp SnapshotWriter.cpp WireConversions.cpp)
tickroom_generate_packets(TickroomEngineProtocol PROTO Tickroom.proto LOCK Tickroom.lock START_ID 60000
    OUTPUT EngineServerHandler NAMESPACE tickroom RECV C_ SEND S_)
tickroom_generate_packets(TickroomEngineProtocol PROTO Tickroom.proto LOCK Tickroom.lock START_ID 60000
    OUTPUT EngineClientHandler NAMESPACE tickroom RECV S_ SEND C_ SESSION tickroom::Conversation)
