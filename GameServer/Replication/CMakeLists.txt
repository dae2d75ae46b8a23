tickroom_add_library(ClassicReplication
    SOURCES ClassicPackets.cpp ClassicView.cpp
    PUBLIC tickroom::Base
    PRIVATE tickroom::ClassicProtocol)
