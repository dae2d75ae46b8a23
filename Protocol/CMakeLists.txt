tickroom_add_library(Protocol SOURCES PacketCodec.cpp PUBLIC tickroom::Base protobuf::libprotobuf)

# A library apart, so that a game with a package Protocol of its own can leave it out.
tickroom_add_library(ClassicProtocol)
tickroom_add_messages(TickroomClassicProtocol PROTO Protocol.proto)
tickroom_add_packet_handler(TickroomClassicProtocol PROTO Protocol.proto OUTPUT ClassicServerHandler
                            NAMESPACE tickroom SESSION tickroom::GameSession RECV C2S_ SEND S2C_)
tickroom_add_packet_handler(TickroomClassicProtocol PROTO Protocol.proto OUTPUT ClassicClientHandler
                            NAMESPACE tickroom SESSION tickroom::ClassicClient RECV S2C_ SEND C2S_)
